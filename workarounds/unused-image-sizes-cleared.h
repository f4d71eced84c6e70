// Set the sizes that an image's type does not use to 0.
// Probes: images.unused-descriptor-fields
// Replaces: clCreateImage
#include "common/image_shape.h"

static inline cl_mem clq_clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                                       const cl_image_desc* given, void* host, cl_int* code) {
  if (!given) return clCreateImage(context, flags, format, given, host, code);
  cl_image_desc shape = *given;
  const cl_mem_object_type type = shape.image_type;
  if (!clq_has_rows(type)) shape.image_height = 0;
  if (type != CL_MEM_OBJECT_IMAGE3D) shape.image_depth = 0;
  if (type != CL_MEM_OBJECT_IMAGE1D_ARRAY && type != CL_MEM_OBJECT_IMAGE2D_ARRAY) shape.image_array_size = 0;
  const int is_changed = shape.image_height != given->image_height || shape.image_depth != given->image_depth ||
                         shape.image_array_size != given->image_array_size;
  return clCreateImage(context, flags, format, is_changed ? &shape : given, host, code);
}
