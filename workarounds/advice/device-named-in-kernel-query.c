// Name the device in a query about a kernel, even if it has only one.
// Probes: build.work-group-queries-without-device

// Before
cl_int group_limit(cl_kernel kernel, size_t* limit) {
  return clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE, sizeof *limit, limit, NULL);
}

// After
cl_int group_limit(cl_kernel kernel, size_t* limit) {
  cl_context context = NULL;
  cl_device_id device = NULL;
  cl_int code = clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof context, &context, NULL);
  if (code == CL_SUCCESS) code = clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
  if (code != CL_SUCCESS) return code;
  return clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof *limit, limit, NULL);
}
