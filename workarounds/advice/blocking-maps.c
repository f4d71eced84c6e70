// Make every map a blocking one.
// Probes: queues.non-blocking-map

// Before
cl_int map(cl_command_queue queue, cl_mem buffer, size_t bytes, void** pointer, cl_event* ready) {
  cl_int error;
  *pointer = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, bytes, 0, NULL, ready, &error);
  return error;
}

// After
// A driver may refuse to unmap a pointer whose map has not run yet.
cl_int map(cl_command_queue queue, cl_mem buffer, size_t bytes, void** pointer, cl_event* ready) {
  cl_int error;
  *pointer = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, bytes, 0, NULL, ready, &error);
  return error;
}
