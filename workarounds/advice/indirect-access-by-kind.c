// Allow a kernel indirect access to a whole kind of unified shared memory, instead of listing pointers.
// Probes: queues.unified-shared-memory

// Before
cl_int allow_access(cl_kernel kernel, void* const* blocks, size_t count) {
  return clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, count * sizeof *blocks, blocks);
}

// After
// This is for blocks from clDeviceMemAllocINTEL. Host and shared blocks have HOST and SHARED in place of DEVICE.
cl_int allow_access(cl_kernel kernel) {
  const cl_bool allowed = CL_TRUE;
  return clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, sizeof allowed, &allowed);
}
