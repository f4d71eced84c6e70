// Use groups of at most 64 work-items for a kernel with large private arrays.
// Probes: limits.private-memory-at-group-limit

// Before
cl_int group_size(cl_kernel kernel, cl_device_id device, size_t* size) {
  return clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof *size, size, NULL);
}

// After
// A CPU driver may keep the arrays of a whole group on one thread's stack, and not allow for that in its limit.
cl_int group_size(cl_kernel kernel, cl_device_id device, size_t* size) {
  const cl_int error = clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof *size, size, NULL);
  if (!error && *size > 64) *size = 64;
  return error;
}
