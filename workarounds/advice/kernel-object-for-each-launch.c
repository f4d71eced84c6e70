// Use a kernel object of its own for each launch that is in the queue.
// Probes: queues.arguments-taken-at-enqueue

// Before
cl_int step_all(cl_command_queue queue, cl_kernel kernel, const cl_mem* buffers, size_t count, size_t items) {
  cl_int error = CL_SUCCESS;
  for (size_t i = 0; i < count && !error; ++i) {
    error = clSetKernelArg(kernel, 0, sizeof buffers[i], &buffers[i]);
    if (!error) error = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
  }
  return error;
}

// After
// A driver may read the arguments only when the launch runs. The caller makes a kernel for each buffer with
// clCreateKernel, and leaves them all alone until the queue has finished.
cl_int step_all(cl_command_queue queue, const cl_kernel* kernels, const cl_mem* buffers, size_t count, size_t items) {
  cl_int error = CL_SUCCESS;
  for (size_t i = 0; i < count && !error; ++i) {
    error = clSetKernelArg(kernels[i], 0, sizeof buffers[i], &buffers[i]);
    if (!error) error = clEnqueueNDRangeKernel(queue, kernels[i], 1, NULL, &items, NULL, 0, NULL, NULL);
  }
  return error;
}
