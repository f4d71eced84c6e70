// Use clEnqueueReadImage and clEnqueueWriteImage in place of a map.
// Probes: images.region-map

// Before
void edit(void* pixels, size_t row_pitch, size_t slice_pitch);  // The application's own.

cl_int edit_box(cl_command_queue queue, cl_mem image, const size_t origin[3], const size_t box[3]) {
  size_t row_pitch, slice_pitch;
  cl_int error;
  void* pixels = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, origin, box, &row_pitch,
                                   &slice_pitch, 0, NULL, NULL, &error);
  if (error) return error;
  edit(pixels, row_pitch, slice_pitch);
  return clEnqueueUnmapMemObject(queue, image, pixels, 0, NULL, NULL);
}

// After
void edit(void* packed_pixels);  // The application's own.

cl_int edit_box(cl_command_queue queue, cl_mem image, const size_t origin[3], const size_t box[3], size_t pixel_bytes) {
  void* pixels = calloc(box[0] * box[1] * box[2], pixel_bytes);
  if (!pixels) return CL_OUT_OF_HOST_MEMORY;
  cl_int error = clEnqueueReadImage(queue, image, CL_TRUE, origin, box, 0, 0, pixels, 0, NULL, NULL);
  if (!error) {
    edit(pixels);
    error = clEnqueueWriteImage(queue, image, CL_TRUE, origin, box, 0, 0, pixels, 0, NULL, NULL);
  }
  free(pixels);
  return error;
}
