// The image types and formats that a device has.
#pragma once

#include "cases.hpp"
#include "image_making.hpp"

namespace clq {

inline std::string image_type_name(cl_mem_object_type type) {
  const std::array names{"2d", "3d", "2d_array", "1d", "1d_array", "1d_buffer"};
  return text("image", names.at(type - CL_MEM_OBJECT_IMAGE2D), "_t");
}

inline std::vector<cl::ImageFormat> listed_formats(const Gpu& gpu, cl_mem_flags access, cl_mem_object_type type) {
  std::vector<cl::ImageFormat> formats;
  gpu.context.getSupportedImageFormats(access, type, &formats);
  return formats;
}

inline bool is_same_format(const cl_image_format& a, const cl_image_format& b) {
  return a.image_channel_order == b.image_channel_order && a.image_channel_data_type == b.image_channel_data_type;
}

inline bool lists_format(const Gpu& gpu, cl_mem_flags access, cl_mem_object_type type, const cl_image_format& format) {
  return std::ranges::any_of(listed_formats(gpu, access, type),
                             [&](const cl_image_format& listed) { return is_same_format(listed, format); });
}

// Whether float RGBA images of this type can be had. `images.required-formats` owns the fault if they should.
inline bool has_image_type(const Gpu& gpu, cl_mem_object_type type) {
  if (type > CL_MEM_OBJECT_IMAGE3D && gpu.version() < Version{1, 2}) return false;
  return lists_format(gpu, CL_MEM_READ_ONLY, type, rgba_floats);
}

inline void skip_without_image_type(const Gpu& gpu, cl_mem_object_type type) {
  skip_unless(has_image_type(gpu, type), "the device lists no RGBA floats for this type of image");
}

constexpr ImageShape small_1d{CL_MEM_OBJECT_IMAGE1D, {7, 1, 1}};
constexpr ImageShape small_1d_buffer{CL_MEM_OBJECT_IMAGE1D_BUFFER, small_1d.size};
constexpr ImageShape small_1d_array{CL_MEM_OBJECT_IMAGE1D_ARRAY, small_2d.size};
constexpr ImageShape small_2d_array{CL_MEM_OBJECT_IMAGE2D_ARRAY, small_3d.size};

// One of each type that has a store of its own.
constexpr std::array small_shapes{small_2d, small_3d, small_1d, small_1d_array, small_2d_array};

inline std::vector<ImageShape> shapes_of_every_type() {
  return {small_2d, small_3d, small_1d, small_1d_array, small_2d_array, small_1d_buffer};
}

inline bool has_slices(cl_mem_object_type type) {
  return type == small_3d.type || type == small_1d_array.type || type == small_2d_array.type;
}

// Each shape, under the name of its type.
inline Cases<ImageShape> image_type_cases(const std::vector<ImageShape>& shapes = {small_shapes.begin(),
                                                                                   small_shapes.end()}) {
  Cases<ImageShape> cases;
  for (const ImageShape& shape : shapes) cases.push_back({image_type_name(shape.type), shape});
  return cases;
}

// Defines IMAGE as the type, and AXES as the components of a four-vector that its coordinates have.
inline std::string image_type_options(cl_mem_object_type type) {
  const std::array axes{"xy", "xyzw", "xyzw", "x", "xy", "x"};
  return text("-DIMAGE=", image_type_name(type), " -DAXES=", axes.at(type - CL_MEM_OBJECT_IMAGE2D));
}

}  // namespace clq
