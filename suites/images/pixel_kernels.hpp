// Reads and writes a whole image in a kernel. Groups of one item spare drivers a compilation for each size.
#pragma once

#include "image_types.hpp"

namespace clq {

inline cl::Kernel pixel_reader(const Gpu& gpu, cl_mem_object_type type, const std::string& options = "") {
  return gpu.kernel(kernel_file("images/read_pixels.cl"), image_type_options(type) + " " + options);
}

inline cl::Kernel pixel_writer(const Gpu& gpu, cl_mem_object_type type, const std::string& options = "") {
  return gpu.kernel(kernel_file("images/write_pixels.cl"), image_type_options(type) + " " + options);
}

// Runs either kernel over every pixel. Returns `colours` as the kernel left them.
template <class T>
std::vector<T> over_pixels(const Gpu& gpu, const cl::Kernel& kernel, const AnyImage& image, std::vector<T> colours) {
  colours.resize(pixels_in(image.size) * 4);
  return gpu.run(kernel, colours, pixels_in(image.size), 1, image, cl_int(image.size[0]), cl_int(image.size[1]));
}

inline void expect_numbered_in_kernel(const Gpu& gpu, const AnyImage& image, const std::string& options = "") {
  const auto colours = over_pixels<cl_float>(gpu, pixel_reader(gpu, image.type, options), image, {});
  expect_values("the channels that the kernel read", colours, numbered_pixels(image.size));
}

inline void expect_kernel_writes(const Gpu& gpu, const AnyImage& image) {
  const auto colours = numbered_pixels(image.size, 1001);
  over_pixels(gpu, pixel_writer(gpu, image.type), image, colours);
  expect_values("the image's channels", image_contents<cl_float>(gpu, image), colours);
}

}  // namespace clq
