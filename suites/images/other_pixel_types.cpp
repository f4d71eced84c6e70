// Pixels that kernels see as something other than four floats or integers: depths and halves.
#include "image_types.hpp"
#include "language.hpp"
#include "probe.hpp"

namespace clq {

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
      constexpr cl_image_format depths{CL_DEPTH, CL_FLOAT};
      skip_unless(lists_format(gpu, CL_MEM_READ_ONLY, shape.type, depths) &&
                      lists_format(gpu, CL_MEM_WRITE_ONLY, shape.type, depths),
                  "the device lists no float depths for this type of image");
      const bool is_array = shape.type == small_2d_array.type;
      const cl::Kernel kernel =
          gpu.kernel(R"(#pragma OPENCL EXTENSION cl_khr_depth_images : enable
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void k(read_only IMAGE from, write_only IMAGE to) {
  const int4 at = (int4)((int)get_global_id(0), (int)get_global_id(1), (int)get_global_id(2), 0);
  write_imagef(to, at.AXES, read_imagef(from, at.AXES) + read_imagef(from, nearest, at.AXES) + get_image_width(from) / 64.0f);
})",
                     modern_c_option(gpu) + (is_array ? " -DIMAGE=image2d_array_depth_t -DAXES=xyzw"
                                                      : " -DIMAGE=image2d_depth_t -DAXES=xy"));
      std::vector<cl_float> given(pixels_in(shape.size)), expected(given.size());
      for (size_t i = 0; i < given.size(); ++i) {
        given[i] = float(i) / 512;
        expected[i] = 2 * given[i] + float(shape.size[0]) / 64;
      }
      const AnyImage from = image_holding(gpu, shape, depths, given);
      const AnyImage to = make_image(gpu, shape, depths, CL_MEM_WRITE_ONLY);
      gpu.launch(kernel, {shape.size[0], shape.size[1], shape.size[2]}, cl::NullRange, from, to);
      expect_values("the depths", image_contents<cl_float>(gpu, to, 1), expected);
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
