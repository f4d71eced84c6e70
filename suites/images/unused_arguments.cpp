// Images that a kernel declares and never touches. Optimisers drop them, and the rest of the driver has to cope.
#include "probe.hpp"
#include "samplers.hpp"

namespace clq {
namespace {

// The kernel takes a buffer, a 3D image and `samplers`, and stores 42.
template <class... Samplers>
void expect_runs_with_volume(const Gpu& gpu, const std::string& source, const Samplers&... samplers) {
  skip_unless(has_image_type(gpu, small_3d.type), "the device lists no 3D images of RGBA floats");
  const auto out = gpu.run<cl_float>(gpu.kernel(source), {0, 0}, 1, 1, numbered_image(gpu, small_3d), samplers...);
  expect_equal("out[0]", out[0], 42);
}

constexpr const char* one_read = "out[1] = read_imagef(volume, nearest, (int4)(0)).x;";

}  // namespace

// NVIDIA 260.19 and 260.24 crashed inside clBuildProgram when a kernel never read its 3D image; 256.40 did not.
PROBE({.id = "images.unused-image-argument",
       .summary = "A kernel that takes an image3d_t and a sampler, and never reads the image, builds and runs",
       .spec = api_spec("clBuildProgram"),
       .rule = "A parameter need not be used, so the source is valid and has to build.",
       .uses = {"image3d_t"},
       .reports = {"NVIDIA developer forum, on clBuildProgram crashing in driver 260.19, 2010",
                   "https://github.com/microsoft/OpenCLOn12/issues/35"},
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"},
       .symptom = Symptom::crash,
       .workaround = "Read the image once at the top of the kernel."}) {
  const auto starting_with = [&](const std::string& statement) {
    const std::string head = "kernel void k(global float* out, __read_only image3d_t volume, sampler_t nearest) {";
    expect_runs_with_volume(gpu, head + statement + " out[0] = 42; }", make_sampler(gpu));
  };
  CONTROL { starting_with(one_read); }
  TRIGGER { starting_with(""); }
  WORKAROUND { starting_with(one_read); }
}

// The same crash of NVIDIA 260.19 came with the sampler declared in the program.
PROBE({.id = "images.unused-image-with-program-sampler",
       .summary = "A kernel that never reads its image3d_t builds and runs beside a program-scope sampler",
       .spec = api_spec("clBuildProgram"),
       .rule = "Neither a parameter nor a program-scope sampler need be used, so the source has to build.",
       .uses = {"image3d_t", "sampler_t"},
       .reports = {"NVIDIA developer forum, on clBuildProgram crashing in driver 260.19, 2010"},
       .needs = {with_images},
       .builds_on = {"images.sampled-read"},
       .symptom = Symptom::crash,
       .workaround = "Read the image once at the top of the kernel."}) {
  const auto starting_with = [&](const std::string& statement) {
    expect_runs_with_volume(
        gpu, text("__constant sampler_t nearest = ", sampler_literal({}), ";\n",
                  "kernel void k(global float* out, __read_only image3d_t volume) {", statement, " out[0] = 42; }"));
  };
  CONTROL { starting_with(one_read); }
  TRIGGER { starting_with(""); }
  WORKAROUND { starting_with(one_read); }
}

// A denoising kernel with spare output planes crashed the closed-source Radeon compilers of both Apple and AMD.
PROBE({.id = "images.unused-write-only-image",
       .summary = "A kernel writes to the second of three write-only images and leaves the others alone",
       .spec = c_spec("built-in-image-write-functions"),
       .rule = "A parameter need not be used, and a write goes to the image that it names.",
       .uses = {"__write_only", "write_only", "write_imagef"},
       .reports = {"https://github.com/Khanattila/KNLMeansCL/pull/59"},
       .needs = {with_images},
       .builds_on = {"images.kernel-write"},
       .symptom = Symptom::crash,
       .workaround = "Leave the unused parameters out."}) {
  const auto pixel = [&] { return numbered_image(gpu, {CL_MEM_OBJECT_IMAGE2D, {1, 1, 1}}, CL_MEM_WRITE_ONLY); };
  const AnyImage red = pixel();
  const AnyImage green = pixel();
  const AnyImage blue = pixel();
  const auto writes_green = [&](const std::string& parameters, const auto&... images) {
    const auto kernel =
        gpu.kernel("kernel void k(" + parameters + ") { write_imagef(green, (int2)(0), (float4)(9)); }");
    gpu.launch(kernel, 1, 1, images...);
    expect_values("the written image", image_contents<cl_float>(gpu, green), {9, 9, 9, 9});
    expect_values("the first image", image_contents<cl_float>(gpu, red), {1, 2, 3, 4});
  };
  TRIGGER {
    writes_green("__write_only image2d_t red, __write_only image2d_t green, __write_only image2d_t blue", red, green,
                 blue);
  }
  WORKAROUND { writes_green("__write_only image2d_t green", green); }
}

// If the compiler numbers only the images and samplers that are left, and the runtime all of them, the slots shift.
PROBE({.id = "images.used-image-after-unused",
       .summary = "An image and a sampler that follow unused ones get their own arguments",
       .spec = api_spec("clSetKernelArg"),
       .rule = "Arguments are numbered by their place in the declaration, used or not.",
       .uses = {"image2d_t", "sampler_t", "clSetKernelArg"},
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"},
       .workaround = "Leave the unused parameters out."}) {
  const AnyImage image = numbered_image(gpu, small_2d);
  const auto reads_after = [&](const std::string& unused, const auto&... values) {
    const auto kernel = gpu.kernel("kernel void k(global float4* out, " + unused + R"(__read_only image2d_t image,
        sampler_t nearest) { *out = read_imagef(image, nearest, (int2)(9, 0)); })");
    expect_values("the pixel", gpu.run<cl_float>(kernel, {0, 0, 0, 0}, 1, 1, values..., image, make_sampler(gpu)),
                  {25, 26, 27, 28});
  };
  TRIGGER {
    const AnyImage other = image_holding(gpu, small_2d, rgba_floats, numbered_pixels(small_2d.size, 1001));
    reads_after("__read_only image2d_t spare_image, sampler_t spare_sampler, ", other,
                make_sampler(gpu, {CL_FALSE, CL_ADDRESS_CLAMP}));
  }
  WORKAROUND { reads_after(""); }
}

}  // namespace clq
