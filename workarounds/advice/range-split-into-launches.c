// Split a huge range into launches of at most 2^30 work-items, and add a ulong argument to the id.
// Probes: limits.range-above-2-32

// Before
cl_int launch(cl_command_queue queue, cl_kernel kernel, size_t items, size_t group) {
  return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
}

// After
// The kernel's argument 0 is `ulong base`, and its index is base + get_global_id(0). `group` is a power of two.
cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_ulong items, size_t group) {
  const size_t most = (size_t)1 << 30;
  cl_int error = CL_SUCCESS;
  for (cl_ulong base = 0; base < items && !error; base += most) {
    const size_t piece = items - base < most ? items - base : most;
    error = clSetKernelArg(kernel, 0, sizeof base, &base);
    if (!error) error = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &piece, &group, 0, NULL, NULL);
  }
  return error;
}
