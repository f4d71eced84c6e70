// Pixels that kernels see as something other than four floats or integers: depths and halves.
#include "image_types.hpp"
#include "language.hpp"
#include "probe.hpp"

namespace clq {
namespace {

bool lists_depths(const Gpu& gpu, const ImageShape& shape, cl_channel_type type) {
  return lists_format(gpu, CL_MEM_READ_ONLY, shape.type, {CL_DEPTH, type}) &&
         lists_format(gpu, CL_MEM_WRITE_ONLY, shape.type, {CL_DEPTH, type});
}

// Every depth is a whole number of steps, which the channel holds exactly.
template <class Channel>
void expect_depths_added(const Gpu& gpu, const cl::Kernel& kernel, const ImageShape& shape, cl_channel_type type,
                         Channel step) {
  const auto [width, height, layers] = shape.size;
  const size_t measure = width + 16 * height + (shape.type == small_2d_array.type ? 256 * layers : 0);
  std::vector<Channel> given(pixels_in(shape.size)), expected(given.size());
  for (size_t i = 0; i < given.size(); ++i) {
    const size_t to_the_right = i % width == width - 1 ? i : i + 1;
    given[i] = step * i;
    expected[i] = step * (i + 2 * to_the_right + measure);
  }
  const AnyImage from = image_holding(gpu, shape, {CL_DEPTH, type}, given);
  const AnyImage to = image_holding(gpu, shape, {CL_DEPTH, type}, given, CL_MEM_WRITE_ONLY);
  const cl_float step_in_kernel = type == CL_FLOAT ? step : 1.0F / CL_USHRT_MAX;
  gpu.launch(kernel, {width, height, layers}, cl::NullRange, from, to, step_in_kernel);
  expect_values("the depths", image_contents<Channel>(gpu, to, 1), expected);
}

}  // namespace

// Shadow maps that a graphics API shares have this type, whose functions give and take one float.
PROBE({.id = "images.depth-images",
       .summary = "A kernel reads, samples, measures and writes depth images and arrays of them",
       .spec = c_spec("cl_khr_depth_images"),
       .rule = "A depth image has one channel, which read_imagef returns and write_imagef takes as a float.",
       .uses = {"cl_khr_depth_images", "image2d_depth_t", "image2d_array_depth_t"},
       .needs = {with_images, with_opencl(1, 2), with_extension("cl_khr_depth_images")},
       .builds_on = {"images.kernel-write"}},
      image_type_cases({small_2d, small_2d_array})) {
  TRIGGER {
    cases.each([&](const ImageShape& shape) {
      skip_unless(lists_depths(gpu, shape, CL_FLOAT), "the device lists no float depths for this type of image");
      const bool is_array = shape.type == small_2d_array.type;
      const cl::Kernel kernel =
          gpu.kernel(kernel_file("images/add_depths.cl"), modern_c_option(gpu) + (is_array ? " -DARRAY" : ""));
      constexpr float float_step = 1.0F / 4096;
      expect_depths_added(gpu, kernel, shape, CL_FLOAT, float_step);
      if (lists_depths(gpu, shape, CL_UNORM_INT16))
        expect_depths_added(gpu, kernel, shape, CL_UNORM_INT16, cl_ushort{1});
    });
  }
}

// Inference on phones keeps its tensors in such images. PoCL listed cl_khr_fp16 before it had these functions.
PROBE({.id = "images.half-reads-and-writes",
       .summary = "read_imageh and write_imageh carry halves unchanged, on a device that lists cl_khr_fp16",
       .spec = c_spec("built-in-image-read-functions"),
       .rule = "The extension adds half forms of the image functions, and normal halves need no conversion.",
       .uses = {"cl_khr_fp16", "read_imageh", "write_imageh"},
       .reports = {"https://github.com/pocl/pocl/issues/1761"},
       .needs = {with_images, with_extension("cl_khr_fp16")},
       .builds_on = {"images.kernel-write", "images.sampled-read"},
       .symptom = Symptom::crash},
      image_type_cases({small_2d, small_1d, small_1d_array, small_2d_array})) {
  TRIGGER {
    cases.each([&](const ImageShape& shape) {
      constexpr cl_image_format halves{CL_RGBA, CL_HALF_FLOAT};
      skip_without_image_type(gpu, shape.type);
      skip_unless(lists_format(gpu, CL_MEM_WRITE_ONLY, shape.type, halves), "the device lists no RGBA halves for it");
      const cl::Kernel kernel = gpu.kernel(R"(#pragma OPENCL EXTENSION cl_khr_fp16 : enable
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void k(read_only IMAGE from, write_only IMAGE to) {
  const int4 at = (int4)((int)get_global_id(0), (int)get_global_id(1), (int)get_global_id(2), 0);
  write_imageh(to, at.AXES, read_imageh(from, nearest, at.AXES).wzyx);
})",
                                           image_type_options(shape.type));
      constexpr cl_half one = 0x3c00;
      std::vector<cl_half> given(4 * pixels_in(shape.size)), expected(given.size());
      for (size_t i = 0; i < given.size(); ++i) given[i] = expected[i ^ 3] = one + 7 * i;
      const AnyImage from = image_holding(gpu, shape, halves, given);
      const AnyImage to = make_image(gpu, shape, halves, CL_MEM_WRITE_ONLY);
      gpu.launch(kernel, {shape.size[0], shape.size[1], shape.size[2]}, cl::NullRange, from, to);
      expect_values("the bits of the channels", image_contents<cl_half>(gpu, to), expected);
    });
  }
}

}  // namespace clq
