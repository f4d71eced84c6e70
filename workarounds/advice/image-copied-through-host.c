// Copy between images of different types by reading the box to the host and writing it to the other image.
// Probes: images.copy-between-types

// Before
cl_int copy_box(cl_command_queue queue, cl_mem from, cl_mem to, const size_t start[3], const size_t target[3],
                const size_t box[3]) {
  return clEnqueueCopyImage(queue, from, to, start, target, box, 0, NULL, NULL);
}

// After
cl_int copy_box(cl_command_queue queue, cl_mem from, cl_mem to, const size_t start[3], const size_t target[3],
                const size_t box[3]) {
  size_t pixel_bytes;
  cl_int error = clGetImageInfo(from, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_bytes, &pixel_bytes, NULL);
  if (error) return error;
  void* pixels = calloc(box[0] * box[1] * box[2], pixel_bytes);
  if (!pixels) return CL_OUT_OF_HOST_MEMORY;
  error = clEnqueueReadImage(queue, from, CL_TRUE, start, box, 0, 0, pixels, 0, NULL, NULL);
  if (!error) error = clEnqueueWriteImage(queue, to, CL_TRUE, target, box, 0, 0, pixels, 0, NULL, NULL);
  free(pixels);
  return error;
}
