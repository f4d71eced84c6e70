// Makes images with the call that the device's version has. The bindings choose by the platform's, which may be newer.
#pragma once

#include <vector>

#include "gpu.hpp"
#include "triple.hpp"

namespace clq {

// `size` is the region of the whole image: the layers of an array come after its last dimension.
struct ImageShape {
  cl_mem_object_type type;
  Triple size;
};

struct AnyImage : cl::Image {
  AnyImage(cl_mem made, const ImageShape& shape) : cl::Image(made), type(shape.type), size(shape.size) {}
  cl_mem_object_type type;
  Triple size;
  cl::Buffer parent;  // If the image was made on one by `image_on`.
};

// Where an image's pixels come from: host memory or another memory object.
struct ImageStore {
  void* host = nullptr;
  size_t row_pitch = 0, slice_pitch = 0;
  cl_mem parent = nullptr;
};

constexpr cl_image_format rgba_floats{CL_RGBA, CL_FLOAT};

// No two sides are alike, so that axes taken for each other show.
constexpr ImageShape small_2d{CL_MEM_OBJECT_IMAGE2D, {7, 5, 1}};
constexpr ImageShape small_3d{CL_MEM_OBJECT_IMAGE3D, {7, 5, 4}};

inline size_t pixels_in(const Triple& size) { return size[0] * size[1] * size[2]; }

// `unused` stands for the sizes that the type lacks.
inline cl_image_desc description_of(const ImageShape& shape, const ImageStore& store = {}, size_t unused = 0) {
  const auto [type, size] = shape;
  cl_image_desc made{type, size[0], unused, unused, unused, store.row_pitch, store.slice_pitch, 0, 0, {store.parent}};
  if (type <= CL_MEM_OBJECT_IMAGE2D_ARRAY) made.image_height = size[1];
  if (type == CL_MEM_OBJECT_IMAGE3D) made.image_depth = size[2];
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) made.image_array_size = size[1];
  if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) made.image_array_size = size[2];
  return made;
}

inline AnyImage make_image(const Gpu& gpu, const ImageShape& shape, const cl_image_format& format,
                           cl_mem_flags flags = CL_MEM_READ_WRITE, const ImageStore& store = {}) {
  const auto [x, y, z] = shape.size;
  cl_int code = CL_SUCCESS;
  cl_mem made = nullptr;
  if (gpu.version() >= Version{1, 2}) {
    const cl_image_desc description = description_of(shape, store);
    made = clCreateImage(gpu.context(), flags, &format, &description, store.host, &code);
  } else if (shape.type == CL_MEM_OBJECT_IMAGE2D) {
    made = clCreateImage2D(gpu.context(), flags, &format, x, y, store.row_pitch, store.host, &code);
  } else {
    made =
        clCreateImage3D(gpu.context(), flags, &format, x, y, z, store.row_pitch, store.slice_pitch, store.host, &code);
  }
  if (code != CL_SUCCESS) throw cl::Error(code, "creating an image");
  return {made, shape};
}

inline AnyImage image_on(const Gpu& gpu, const cl::Buffer& parent, const ImageShape& shape,
                         const cl_image_format& format, cl_mem_flags access, size_t row_pitch = 0) {
  AnyImage image = make_image(gpu, shape, format, access, {.row_pitch = row_pitch, .parent = parent()});
  image.parent = parent;
  return image;
}

// An image of any type, with no contents yet.
inline AnyImage blank_image(const Gpu& gpu, const ImageShape& shape, const cl_image_format& format,
                            cl_mem_flags access) {
  if (shape.type != CL_MEM_OBJECT_IMAGE1D_BUFFER) return make_image(gpu, shape, format, access);
  constexpr size_t widest_pixel = sizeof(cl_float4);
  return image_on(gpu, {gpu.context, CL_MEM_READ_WRITE, shape.size[0] * widest_pixel}, shape, format, access);
}

template <class T>
AnyImage image_holding(const Gpu& gpu, const ImageShape& shape, const cl_image_format& format, std::vector<T> channels,
                       cl_mem_flags access = CL_MEM_READ_ONLY) {
  if (shape.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) return image_on(gpu, gpu.buffer(channels), shape, format, access);
  return make_image(gpu, shape, format, access | CL_MEM_COPY_HOST_PTR, {channels.data()});
}

template <class T>
std::vector<T> image_contents(const Gpu& gpu, const AnyImage& image, size_t per_pixel = 4) {
  std::vector<T> channels(pixels_in(image.size) * per_pixel);
  gpu.queue.enqueueReadImage(image, CL_TRUE, {}, image.size, 0, 0, channels.data());
  return channels;
}

// Four channels a pixel, no two alike.
inline std::vector<cl_float> numbered_pixels(const Triple& size, cl_float first = 1) {
  std::vector<cl_float> channels(pixels_in(size) * 4);
  for (cl_float& channel : channels) channel = first++;
  return channels;
}

inline AnyImage numbered_image(const Gpu& gpu, const ImageShape& shape, cl_mem_flags access = CL_MEM_READ_ONLY) {
  return image_holding(gpu, shape, rgba_floats, numbered_pixels(shape.size), access);
}

}  // namespace clq
