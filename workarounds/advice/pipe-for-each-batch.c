// Make a new pipe for each batch of packets.
// Probes: queues.pipe-used-over-and-over

// Before
cl_int carry_batch(cl_mem pipe);  // The application's own, which runs a writer and a reader to their end.

cl_int carry(cl_context context, cl_uint packet_bytes, cl_uint batch_packets, int batches) {
  cl_int error;
  cl_mem pipe = clCreatePipe(context, 0, packet_bytes, batch_packets + 1, NULL, &error);
  if (error) return error;
  for (int i = 0; i < batches && !error; ++i) error = carry_batch(pipe);
  clReleaseMemObject(pipe);
  return error;
}

// After
cl_int carry_batch(cl_mem pipe);  // The application's own, which runs a writer and a reader to their end.

cl_int carry(cl_context context, cl_uint packet_bytes, cl_uint batch_packets, int batches) {
  cl_int error = CL_SUCCESS;
  for (int i = 0; i < batches && !error; ++i) {
    // With room to spare and only one batch to carry, the pipe never wraps around.
    cl_mem pipe = clCreatePipe(context, 0, packet_bytes, batch_packets + 1, NULL, &error);
    if (error) return error;
    error = carry_batch(pipe);
    clReleaseMemObject(pipe);
  }
  return error;
}
