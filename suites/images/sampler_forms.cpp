// The ways in which a kernel gets its sampler.
#include "pixel_kernels.hpp"
#include "probe.hpp"
#include "sampling_oracle.hpp"

namespace clq {
namespace {

// The kernel reads at (9, 0), past the right edge of a numbered image, so the sampler decides what it gets.
template <class... Others>
void expect_edge_pixel(const Gpu& gpu, const std::string& source, const Others&... others) {
  const auto pixel =
      gpu.run<cl_float>(gpu.kernel(source), {0, 0, 0, 0}, 1, 1, numbered_image(gpu, small_2d), others...);
  expect_values("the pixel", pixel, {25, 26, 27, 28});
}

enum class SamplerScope { program, kernel };

// A sampler that has lost its modes may well clamp to the edge, so a second one is normalised and repeats.
void expect_declared_modes(const Gpu& gpu, const std::string& qualifier, SamplerScope scope = SamplerScope::program) {
  const std::string samplers = text(qualifier, " sampler_t edge = ", sampler_literal({}), ";\n", qualifier,
                                    " sampler_t tiled = ", sampler_literal({CL_TRUE, CL_ADDRESS_REPEAT}), ";\n");
  const std::string head = "kernel void k(global float4* out, __read_only image2d_t image) {\n";
  const auto kernel = gpu.kernel((scope == SamplerScope::program ? samplers + head : head + samplers) + R"(
      out[0] = read_imagef(image, edge, (int2)(9, 0));
      out[1] = read_imagef(image, tiled, (float2)(1.5f, 0.3f));
    })");
  expect_values("the two pixels", gpu.run(kernel, std::vector<cl_float>(8), 1, 1, numbered_image(gpu, small_2d)),
                {25, 26, 27, 28, 41, 42, 43, 44});
}

}  // namespace

// Clover 22.3 claims image support, and aborts in clBuildProgram on every kernel that reads an image.
PROBE({.id = "images.sampled-read",
       .summary = "A kernel reads every pixel of a 2D image through a sampler",
       .spec = c_spec("built-in-image-read-functions"),
       .rule = "A device that claims image support has read_imagef, and nearest sampling at integers is exact.",
       .uses = {"read_imagef"},
       .needs = {with_images},
       .symptom = Symptom::crash,
       .workaround = "Keep the pixels in a buffer, and index it."}) {
  const auto pixels = numbered_pixels(small_2d.size);
  CONTROL { expect_values("the image", image_contents<cl_float>(gpu, numbered_image(gpu, small_2d)), pixels); }
  TRIGGER { expect_numbered_in_kernel(gpu, numbered_image(gpu, small_2d)); }
  WORKAROUND {
    const auto kernel = gpu.kernel(R"(kernel void k(global float4* colours, global const float4* pixels) {
          colours[get_global_id(0)] = pixels[get_global_id(0)];
        })");
    const auto colours =
        gpu.run(kernel, std::vector<cl_float>(pixels.size()), pixels.size() / 4, 1, gpu.buffer(pixels));
    expect_values("the channels that the kernel read", colours, pixels);
  }
}

// On NVIDIA's compiler for sm_11, a sampler declared const was said to misbehave where a __constant one worked.
PROBE({.id = "images.const-sampler",
       .summary = "A program-scope sampler declared const works as a __constant one does",
       .spec = c_spec("samplers"),
       .rule = "A program may declare a sampler with const, constant or __constant, to the same effect.",
       .uses = {"sampler_t"},
       .reports = {"NVIDIA developer forum, \"OpenCL build error\" (NVIDIA bug 774964)"},
       .needs = {with_images},
       .builds_on = {"images.sampled-read"},
       .workaround = "Declare the sampler __constant."}) {
  CONTROL { expect_declared_modes(gpu, "__constant"); }
  TRIGGER { expect_declared_modes(gpu, "const"); }
  WORKAROUND { expect_declared_modes(gpu, "__constant"); }
}

// Such a sampler is a local variable to the front end, so a back end that looks only for global ones misses it.
PROBE({.id = "images.kernel-scope-sampler",
       .summary = "A sampler declared inside a kernel works",
       .spec = c_spec("samplers"),
       .rule = "A sampler may be declared in the outermost scope of a kernel.",
       .uses = {"sampler_t"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.sampled-read"},
       .workaround = "Declare the sampler __constant at program scope."}) {
  TRIGGER { expect_declared_modes(gpu, "", SamplerScope::kernel); }
  WORKAROUND { expect_declared_modes(gpu, "__constant"); }
}

// Early PoCL claimed image support without implementing clCreateSampler, so Boost.Compute skips its sampler tests
// there.
PROBE({.id = "images.sampler-argument",
       .summary = "A sampler made on the host works as a kernel's argument",
       .spec = api_spec("clCreateSampler"),
       .rule = "A device that claims image support makes samplers, and kernels take them as arguments.",
       .uses = {"clCreateSampler", "sampler_t"},
       .reports = {"https://github.com/boostorg/compute/blob/1c4c772921cb0c604562ba8e3b2e4f8567cd3a3d/test/quirks.hpp"},
       .needs = {with_images},
       .builds_on = {"images.sampled-read"},
       .workaround = "Declare the sampler __constant at program scope."}) {
  TRIGGER {
    const auto kernel = point_sampler(gpu, small_2d.type, "-DINTEGERS");
    expect_values("the pixel", colours_at(gpu, kernel, numbered_image(gpu, small_2d), {}, {1.5F, 0.5F, 0, 0}),
                  {5, 6, 7, 8});
  }
  WORKAROUND { expect_declared_modes(gpu, "__constant"); }
}

// Back ends that bind images and samplers to fixed slots have to trace each one back through the calls. Rusticl
// 22.3 aborts in clBuildProgram.
PROBE({.id = "images.arguments-through-helper",
       .summary = "An image and a sampler can be handed on through two functions",
       .spec = c_spec("restrictions"),
       .rule = "Images and samplers may be the arguments of any function, not of kernels alone.",
       .uses = {"image2d_t", "sampler_t"},
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"},
       .symptom = Symptom::crash,
       .workaround = "Make the helper a macro."}) {
  const auto calling = [&](const std::string& helper) {
    const auto source = helper + R"(
        kernel void k(global float4* out, __read_only image2d_t image, sampler_t edge) { *out = top(image, edge, 9); })";
    expect_edge_pixel(gpu, source, make_sampler(gpu));
  };
  TRIGGER {
    calling(R"(
        float4 at(__read_only image2d_t image, sampler_t s, int2 place) { return read_imagef(image, s, place); }
        float4 top(__read_only image2d_t image, sampler_t s, int x) { return at(image, s, (int2)(x, 0)); })");
  }
  WORKAROUND { calling("#define top(image, s, x) read_imagef(image, s, (int2)(x, 0))"); }
}

// The optimiser merges the reads into one, whose sampler is then no constant. PoCL 3.1 and Oclgrind crash.
PROBE({.id = "images.sampler-chosen-by-branch",
       .summary = "A kernel reads through one of two program-scope samplers, as an argument decides",
       .spec = c_spec("samplers"),
       .rule = "A program may declare several samplers, and a read may stand in any branch.",
       .uses = {"sampler_t", "read_imagef"},
       .needs = {with_images},
       .builds_on = {"images.sampled-read"},
       .symptom = Symptom::crash,
       .workaround = "Choose the sampler on the host, and pass it as an argument."}) {
  TRIGGER {
    expect_edge_pixel(gpu, R"(
        __constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        __constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        kernel void k(global float4* out, __read_only image2d_t image, int extend) {
          if (extend) *out = read_imagef(image, edge, (int2)(9, 0));
          else *out = read_imagef(image, border, (int2)(9, 0));
        })",
                      cl_int{1});
  }
  WORKAROUND {
    expect_edge_pixel(gpu, R"(kernel void k(global float4* out, __read_only image2d_t image, sampler_t chosen) {
          *out = read_imagef(image, chosen, (int2)(9, 0));
        })",
                      make_sampler(gpu));
  }
}

// Drivers that specialise a kernel for its sampler must do so again when the argument changes.
PROBE({.id = "images.sampler-changed-between-launches",
       .summary = "Each launch of one kernel uses the sampler that was set last",
       .spec = api_spec("clSetKernelArg"),
       .rule = "An argument's value holds for the launches that follow, until it is set again.",
       .uses = {"clSetKernelArg", "clCreateSampler"},
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"},
       .workaround = "Make a kernel object for each sampler."}) {
  enum class Kernels { one_each, shared };
  const auto reads_in_turn = [&](Kernels kernels) {
    // Each differs from the one before in a single mode.
    std::vector<SamplerModes> samplers{{CL_FALSE}, {CL_TRUE}, {CL_TRUE, CL_ADDRESS_REPEAT}, {CL_TRUE, CL_ADDRESS_CLAMP},
                                       {CL_TRUE},  {CL_FALSE}};
    if (gpu.info<std::string>(CL_DEVICE_PROFILE) == "FULL_PROFILE") samplers.push_back({.filter = CL_FILTER_LINEAR});
    const AnyImage image = numbered_image(gpu, small_2d);
    const auto pixels = numbered_pixels(image.size);
    const std::vector<cl_float> point{1.25F, 0.5F, 0, 0};
    const cl::Program program = gpu.build(kernel_file("images/sample_points.cl"), image_type_options(image.type));
    cl::Kernel kernel(program, "k");
    for (const SamplerModes& modes : samplers) {
      if (kernels == Kernels::one_each) kernel = cl::Kernel(program, "k");
      std::vector<cl_float> place = point, expected(4);
      for (size_t axis = 0; modes.normalized && axis < 2; ++axis) place[axis] *= image.size[axis];
      for (size_t c = 0; c < 4; ++c) expected[c] = sampled_channel(&pixels[c], small_2d, modes, place.data());
      const float neighbours_differ_by = 4;
      const float tolerance = modes.filter == CL_FILTER_LINEAR ? neighbours_differ_by * coarse_filter_error : 0;
      expect_colours_near("with " + sampler_literal(modes), colours_at(gpu, kernel, image, modes, point), expected,
                          tolerance);
    }
  };
  CONTROL { reads_in_turn(Kernels::one_each); }
  TRIGGER { reads_in_turn(Kernels::shared); }
  WORKAROUND { reads_in_turn(Kernels::one_each); }
}

}  // namespace clq
