// Read back an image that is made from padded rows or slices. If it is wrong, make it from a packed copy, which
// then no longer shares the host's memory.
// Probes: images.creation-pitches
// Replaces: clCreateImage clCreateImage2D clCreateImage3D
#include "common/image_shape.h"

static inline cl_int clq_read_whole_image(cl_context context, cl_mem image, size_t rows, size_t slices, char* pixels) {
  const int is_1d_array = clq_image_type(image) == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const size_t origin[3] = {0, 0, 0};
  const size_t region[3] = {clq_image_size(image, CL_IMAGE_WIDTH), is_1d_array ? slices : rows,
                            is_1d_array ? 1 : slices};
  cl_device_id devices[64] = {NULL};
  cl_int code = clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, devices[0], 0, &code);
  if (!queue) return code;
  code = clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL);
  clReleaseCommandQueue(queue);
  return code;
}

// NULL if the image is right. Otherwise releases it, and gives its pixels without padding, for the caller to free.
static inline char* clq_packed_if_wrong(cl_context context, cl_mem image, const void* host, size_t row_pitch,
                                        size_t slice_pitch) {
  if (!image || !host) return NULL;
  const size_t row = clq_packed_row(image);
  const size_t rows = clq_image_rows(image);
  const size_t slices = clq_image_slices(image) > 0 ? clq_image_slices(image) : 1;
  if (row_pitch == 0) row_pitch = row;
  if (slice_pitch == 0) slice_pitch = row_pitch * rows;
  if (row == 0 || (row_pitch == row && slice_pitch == row * rows)) return NULL;

  char* packed = (char*)malloc(row * rows * slices);
  int is_wrong = 0;
  if (packed && clq_read_whole_image(context, image, rows, slices, packed) == CL_SUCCESS) {
    for (size_t i = 0; i < rows * slices; ++i) {
      const char* given = (const char*)host + i / rows * slice_pitch + i % rows * row_pitch;
      if (memcmp(packed + i * row, given, row) != 0) is_wrong = 1;
      memcpy(packed + i * row, given, row);
    }
  }
  if (!is_wrong) {
    free(packed);
    return NULL;
  }
  clReleaseMemObject(image);
  return packed;
}

static inline cl_mem_flags clq_as_copy(cl_mem_flags flags) {
  return (flags & ~(cl_mem_flags)CL_MEM_USE_HOST_PTR) | CL_MEM_COPY_HOST_PTR;
}

static inline cl_mem clq_clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                                       const cl_image_desc* given, void* host, cl_int* code) {
  cl_mem image = clCreateImage(context, flags, format, given, host, code);
  char* packed =
      image ? clq_packed_if_wrong(context, image, host, given->image_row_pitch, given->image_slice_pitch) : NULL;
  if (!packed) return image;
  cl_image_desc shape = *given;
  shape.image_row_pitch = 0;
  shape.image_slice_pitch = 0;
  image = clCreateImage(context, clq_as_copy(flags), format, &shape, packed, code);
  free(packed);
  return image;
}

static inline cl_mem clq_clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                                         size_t width, size_t height, size_t row_pitch, void* host, cl_int* code) {
  cl_mem image = clCreateImage2D(context, flags, format, width, height, row_pitch, host, code);
  char* packed = clq_packed_if_wrong(context, image, host, row_pitch, 0);
  if (!packed) return image;
  image = clCreateImage2D(context, clq_as_copy(flags), format, width, height, 0, packed, code);
  free(packed);
  return image;
}

static inline cl_mem clq_clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                                         size_t width, size_t height, size_t depth, size_t row_pitch,
                                         size_t slice_pitch, void* host, cl_int* code) {
  cl_mem image = clCreateImage3D(context, flags, format, width, height, depth, row_pitch, slice_pitch, host, code);
  char* packed = clq_packed_if_wrong(context, image, host, row_pitch, slice_pitch);
  if (!packed) return image;
  image = clCreateImage3D(context, clq_as_copy(flags), format, width, height, depth, 0, 0, packed, code);
  free(packed);
  return image;
}
