// Transfer tightly packed pixels, and add or strip the padding on the host.
// Probes: images.ragged-transfer-pitches

// Before
cl_int upload(cl_command_queue queue, cl_mem volume, const size_t size[3], size_t row_bytes, size_t slice_pitch,
              const char* pixels) {
  const size_t origin[3] = {0, 0, 0};
  return clEnqueueWriteImage(queue, volume, CL_TRUE, origin, size, row_bytes, slice_pitch, pixels, 0, NULL, NULL);
}

// After
cl_int upload(cl_command_queue queue, cl_mem volume, const size_t size[3], size_t row_bytes, size_t slice_pitch,
              const char* pixels) {
  const size_t origin[3] = {0, 0, 0};
  const size_t slice_bytes = row_bytes * size[1];
  char* packed = malloc(slice_bytes * size[2]);
  if (!packed) return CL_OUT_OF_HOST_MEMORY;
  for (size_t z = 0; z < size[2]; ++z) memcpy(packed + z * slice_bytes, pixels + z * slice_pitch, slice_bytes);
  const cl_int code = clEnqueueWriteImage(queue, volume, CL_TRUE, origin, size, 0, 0, packed, 0, NULL, NULL);
  free(packed);
  return code;
}
