// Widen the pixels on the host to RGBA with 32-bit channels.
// Probes: images.format-reads

// Before
cl_int upload(cl_context context, cl_char* reds, size_t width, size_t height, cl_mem* image) {
  const cl_image_format format = {CL_R, CL_SIGNED_INT8};
  const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  cl_int error;
  *image = clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape, reds, &error);
  return error;
}

// After
// Unsigned channels widen to CL_UNSIGNED_INT32, and normalised or half ones to CL_FLOAT, so the kernel is unchanged.
cl_int upload(cl_context context, cl_char* reds, size_t width, size_t height, cl_mem* image) {
  const cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
  const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  cl_int* wide = calloc(width * height, 4 * sizeof *wide);
  if (!wide) return CL_OUT_OF_HOST_MEMORY;
  for (size_t i = 0; i < width * height; ++i) {
    wide[4 * i] = reds[i];
    wide[4 * i + 3] = 1;  // A missing alpha reads as 1, and a missing colour as 0.
  }
  cl_int error;
  *image = clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape, wide, &error);
  free(wide);
  return error;
}
