// Faults in how kernels use images and samplers.
#include <array>
#include <atomic>

#include "fault.hpp"

namespace faulty {
namespace {

// A parameter of this type whose name does not come again in the source.
std::string unused_parameter(const std::string& type) { return type + R"(\s+(\w+)\s*[,)](?![\s\S]*\b\1\b))"; }

// Calls of a built-in become `replacement`, in which its name still means the real one. PoCL's built-ins are macros
// already, so the calls are renamed, in the options too.
void redefine_call(const std::string& call, const std::string& replacement) {
  const auto renamed = [name = call.substr(0, call.find('('))](const std::string& text) {
    return replace_matches(text, R"(\b)" + name + R"(\b)", "faulty_" + name);
  };
  edit_options(renamed);
  edit_source([=](const std::string& source) {
    if (source.find("image") == std::string::npos) return source;
    return "#define faulty_" + call + " " + replacement + "\n" + renamed(source);
  });
}

// read_imagef with a sampler reads at these expressions of its coordinates, `p`.
void change_sampled_places(const std::string& for_floats, const std::string& for_integers) {
  std::string overloads;
  for (const std::string type : {"float", "float2", "float4", "int", "int2", "int4"}) {
    const std::string& place = type.starts_with("int") ? for_integers : for_floats;
    overloads += "static " + type + " __attribute__((overloadable)) moved(" + type + " p) { return " + place + "; }\n";
  }
  edit_source([=](const std::string& source) {
    return overloads +
           replace_matches(source, R"(read_imagef\((\w+), (\w+), ([^;]*)\);)", "read_imagef($1, $2, moved($3));");
  });
}

}  // namespace

// NVIDIA 260.19.
FAULT("unused-3d-image-crashes-compiler") { crash_on_source(unused_parameter(R"(read_only\s+image3d_t)")); }

FAULT("unused-write-only-image-crashes-compiler") { crash_on_source(unused_parameter(R"(write_only\s+image2d_t)")); }

// NVIDIA's compiler for sm_11: the sampler keeps none of the modes that it was declared with.
FAULT("const-sampler-loses-modes") {
  replace_in_source(R"(\bconst sampler_t (\w+) =[^;]*;)",
                    "const sampler_t $1 = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;");
}

// The read-back takes the size of the last launch for the image's, and runs off the end of the host's memory.
FAULT("read-back-after-larger-launch-crashes") {
  static std::atomic<size_t> launched_width = 0;
  before<&Api::clEnqueueNDRangeKernel>([](auto, auto, cl_uint dimensions, auto, const size_t* global, auto...) {
    launched_width = dimensions == 2 && global ? global[0] : 0;
  });
  before<&Api::clEnqueueReadImage>([](auto, cl_mem image, auto...) {
    if (launched_width.exchange(0) > ask<size_t>(real().clGetImageInfo, image, CL_IMAGE_WIDTH)) crash();
  });
}

// Integer reads of normalised channels return the bits of the floats, which are so large that a picture goes white.
FAULT("integer-read-of-normalized-image-gives-float-bits") {
  redefine_call("read_imageui(image, ...)",
                "(get_image_channel_data_type(image) == CLK_UNORM_INT8 ? as_uint4(read_imagef(image, __VA_ARGS__)) "
                ": read_imageui(image, __VA_ARGS__))");
}

// As a texture unit does, which keeps eight bits of a coordinate's fraction.
FAULT("filter-weights-of-eight-bits") { change_sampled_places("rint(p * 256) / 256", "p"); }

FAULT("negative-integer-places-taken-as-large") { change_sampled_places("p", "p & 0xFFFF"); }

// Writes and reads agree with each other, so any single pixel comes back.
FAULT("image-places-wrap-at-1024") {
  change_sampled_places("fmod(p, 1024.0f)", "p % 1024");
  edit_arguments<&Api::clEnqueueWriteImage>([](auto&, auto&, auto&, const size_t*& origin, auto&...) {
    thread_local std::array<size_t, 3> wrapped;
    if (!origin) return;
    wrapped = {origin[0] % 1024, origin[1] % 1024, origin[2] % 1024};
    origin = wrapped.data();
  });
}

FAULT("image-writes-are-dropped") { redefine_call("write_imagef(...)", "(void)0"); }

FAULT("writes-to-volumes-and-arrays-land-on-first-pixel") {
  redefine_call("write_imagef(image, place, colour)", "write_imagef(image, (place) * (sizeof(place) < 16), colour)");
}

FAULT("byte-writes-wrap-round") {
  redefine_call(
      "write_imageui(image, place, colour)",
      "write_imageui(image, place, (colour) & (get_image_channel_data_type(image) == CLK_UNSIGNED_INT8 ? 255 : ~0u))");
}

// A negative colour between two steps goes to the one nearer zero.
FAULT("negative-colours-rounded-up") {
  redefine_call("write_imagef(image, place, colour)",
                "write_imagef(image, place, get_image_channel_data_type(image) == CLK_SNORM_INT8 ? "
                "trunc((colour) * 127 + 0.51f * step(0.0f, colour) - 0.01f) / 127 : (colour))");
}

FAULT("integer-writes-to-arrays-land-on-first-pixel") {
  redefine_call("write_imagei(image, place, colour)", "write_imagei(image, (place) * (sizeof(place) < 16), colour)");
}

FAULT("reads-without-sampler-give-black") {
  prepend_to_source("#define FOURTH(a, b, c, d, ...) d\n#define BLACK(...) (float4)(0)");
  redefine_call("read_imagef(...)", "FOURTH(__VA_ARGS__, read_imagef, BLACK, 0)(__VA_ARGS__)");
}

FAULT("array-size-in-kernel-is-width") { replace_in_source("get_image_array_size", "get_image_width"); }

FAULT("access-qualifiers-need-underscores") {
  reject_source(R"(\bwrite_only\s+image)", "error: unknown type name 'write_only'");
}

FAULT("image-needs-access-qualifier") {
  reject_source(R"([(,]\s*image2d_t\b)", "error: an image needs an access qualifier");
}

// The optimiser does not see that a read after the fence needs the write before it.
FAULT("write-before-image-fence-is-dropped") {
  replace_in_source(R"(write_imagef[^;]*;\s*(atomic_work_item_fence))", "$1");
}

FAULT("kernel-scope-sampler-loses-modes") {
  replace_in_source(R"((\{\s*sampler_t \w+ =)[^;]*;)", "$1 CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;");
}

FAULT("unqualified-and-const-samplers-never-normalise") {
  replace_in_source(R"(((?:\bconst|[{;])\s+sampler_t \w+ = CLK_NORMALIZED_COORDS_)TRUE \| CLK_ADDRESS_\w+)",
                    "$1FALSE | CLK_ADDRESS_CLAMP_TO_EDGE");
}

FAULT("declared-sampler-repeats-for-mirror") { replace_in_source("CLK_ADDRESS_MIRRORED_REPEAT", "CLK_ADDRESS_REPEAT"); }

// The compiler gives the first image that is read the first slot, and the runtime binds the first parameter there.
FAULT("unused-image-keeps-its-slot") { replace_in_source(R"((image2d_t (\w+),[^{]*\{[^}]*read_imagef\()\w+)", "$1$2"); }

}  // namespace faulty
