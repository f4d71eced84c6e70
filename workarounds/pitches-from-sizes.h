// Where a pitch that is reported cannot be right, work it out from the image's type, sizes and element size.
// Probes: images.pitch-queries
// Replaces: clGetImageInfo
#include "common/image_shape.h"

static inline cl_int clq_clGetImageInfo(cl_mem image, cl_image_info query, size_t size, void* value, size_t* size_out) {
  const int is_pitch = query == CL_IMAGE_ROW_PITCH || query == CL_IMAGE_SLICE_PITCH;
  if (!is_pitch || !value || size < sizeof(size_t)) return clGetImageInfo(image, query, size, value, size_out);
  size_t pitch = 0;
  const cl_int code = clGetImageInfo(image, query, sizeof pitch, &pitch, size_out);
  if (code != CL_SUCCESS) return code;
  size_t row = clq_image_size(image, CL_IMAGE_ROW_PITCH);
  if (row == 0) row = clq_packed_row(image);
  if (query == CL_IMAGE_ROW_PITCH) {
    pitch = row;
  } else if (clq_image_slices(image) == 0) {
    pitch = 0;
  } else if (pitch == 0) {
    pitch = row * clq_image_rows(image);
  }
  memcpy(value, &pitch, sizeof pitch);
  return CL_SUCCESS;
}
