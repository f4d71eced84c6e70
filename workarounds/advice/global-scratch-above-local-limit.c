// Compare the scratch size with CL_DEVICE_LOCAL_MEM_SIZE on the host, and use a global buffer when it is above.
// Probes: limits.local-argument-above-limit limits.local-array-above-limit

// Before
// The kernel's argument 0 is `local uint* scratch`.
cl_int set_scratch(cl_kernel kernel, size_t bytes) { return clSetKernelArg(kernel, 0, bytes, NULL); }

// After
// The two kernels are built from one source, whose argument 0 is `SPACE uint* scratch`, with -D SPACE=local and with
// -D SPACE=global. In the second, each group uses its own part of the buffer, and barriers fence global memory.
// A local array that is too large becomes such an argument too. The caller releases `*buffer` unless it is NULL.
cl_int set_scratch(cl_context context, cl_device_id device, cl_kernel in_local, cl_kernel in_global, size_t bytes,
                   size_t groups, cl_kernel* chosen, cl_mem* buffer) {
  *buffer = NULL;
  cl_ulong limit;
  cl_int error = clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof limit, &limit, NULL);
  if (error) return error;
  *chosen = bytes <= limit ? in_local : in_global;  // A launch above the limit may crash instead of failing.
  if (bytes <= limit) return clSetKernelArg(in_local, 0, bytes, NULL);
  *buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, groups * bytes, NULL, &error);
  if (error) return error;
  return clSetKernelArg(in_global, 0, sizeof *buffer, buffer);
}
