// Give each image a buffer of its own, not a sub-buffer of a shared one.
// Probes: images.image-on-sub-buffer

// Before
// The caller releases `*storage` after `*image`.
cl_int make_image(cl_context context, cl_mem arena, size_t origin, size_t width, cl_mem* storage, cl_mem* image) {
  const cl_buffer_region region = {origin, width * sizeof(cl_float4)};
  cl_int error;
  *storage = clCreateSubBuffer(arena, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
  if (error) return error;
  const cl_image_format format = {CL_RGBA, CL_FLOAT};
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = width};
  shape.buffer = *storage;
  *image = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &error);
  return error;
}

// After
// The caller releases `*storage` after `*image`.
cl_int make_image(cl_context context, size_t width, cl_mem* storage, cl_mem* image) {
  cl_int error;
  *storage = clCreateBuffer(context, CL_MEM_READ_WRITE, width * sizeof(cl_float4), NULL, &error);
  if (error) return error;
  const cl_image_format format = {CL_RGBA, CL_FLOAT};
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = width};
  shape.buffer = *storage;
  *image = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &error);
  return error;
}
