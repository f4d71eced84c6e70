// Take what CL_KERNEL_LOCAL_MEM_SIZE gives, rounded up to 128 bytes, off the local memory that an argument may have.
// Probes: limits.local-argument-at-limit

// Before
cl_int room_for_argument(cl_device_id device, cl_ulong* room) {
  return clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof *room, room, NULL);
}

// After
// Call this before the argument is set, since the kernel's figure counts the argument from then on.
cl_int room_for_argument(cl_device_id device, cl_kernel kernel, cl_ulong* room) {
  cl_ulong limit, used;
  cl_int error = clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof limit, &limit, NULL);
  if (!error) error = clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, NULL);
  if (error) return error;
  used = (used + 127) / 128 * 128;
  *room = used < limit ? limit - used : 0;
  return CL_SUCCESS;
}
