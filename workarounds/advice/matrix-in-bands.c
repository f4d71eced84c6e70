// Split a large matrix into bands of rows that fit CL_DEVICE_MAX_MEM_ALLOC_SIZE, and take one at a time.
// Probes: limits.large-matrix

// Before
cl_int process(cl_mem band, size_t first_row, size_t rows);  // The application's own, which waits for its commands.

cl_int process_matrix(cl_context context, size_t rows, size_t row_bytes) {
  cl_int error;
  cl_mem whole = clCreateBuffer(context, CL_MEM_READ_WRITE, rows * row_bytes, NULL, &error);
  if (error) return error;
  error = process(whole, 0, rows);
  clReleaseMemObject(whole);
  return error;
}

// After
cl_int process(cl_mem band, size_t first_row, size_t rows);  // The application's own, which waits for its commands.

cl_int process_matrix(cl_context context, cl_device_id device, size_t rows, size_t row_bytes) {
  cl_ulong limit;
  cl_int error = clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof limit, &limit, NULL);
  if (error) return error;
  if (row_bytes == 0 || row_bytes > limit) return CL_INVALID_BUFFER_SIZE;
  const cl_ulong most = limit / row_bytes;
  for (size_t done = 0; done < rows && !error;) {
    const size_t count = rows - done < most ? rows - done : most;
    cl_mem band = clCreateBuffer(context, CL_MEM_READ_WRITE, count * row_bytes, NULL, &error);
    if (error) return error;
    error = process(band, done, count);
    clReleaseMemObject(band);
    done += count;
  }
  return error;
}
