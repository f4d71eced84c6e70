#ifndef CLQ_IMAGE_SHAPE_H
#define CLQ_IMAGE_SHAPE_H
#include "host.h"

static inline size_t clq_image_size(cl_mem image, cl_image_info query) {
  size_t size = 0;
  clGetImageInfo(image, query, sizeof size, &size, NULL);
  return size;
}

static inline cl_mem_object_type clq_image_type(cl_mem image) {
  cl_mem_object_type type = 0;
  clGetMemObjectInfo(image, CL_MEM_TYPE, sizeof type, &type, NULL);
  return type;
}

static inline int clq_has_rows(cl_mem_object_type type) {
  return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
}

// Of a slice or a layer.
static inline size_t clq_image_rows(cl_mem image) {
  return clq_has_rows(clq_image_type(image)) ? clq_image_size(image, CL_IMAGE_HEIGHT) : 1;
}

// Its slices or layers; 0 if its type has neither.
static inline size_t clq_image_slices(cl_mem image) {
  const cl_mem_object_type type = clq_image_type(image);
  if (type == CL_MEM_OBJECT_IMAGE3D) return clq_image_size(image, CL_IMAGE_DEPTH);
  const int is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return is_array ? clq_image_size(image, CL_IMAGE_ARRAY_SIZE) : 0;
}

static inline size_t clq_packed_row(cl_mem image) {
  return clq_image_size(image, CL_IMAGE_WIDTH) * clq_image_size(image, CL_IMAGE_ELEMENT_SIZE);
}
#endif
