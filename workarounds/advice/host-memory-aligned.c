// Align the host memory of a buffer that will have sub-buffers to CL_DEVICE_MEM_BASE_ADDR_ALIGN.
// Probes: queues.sub-buffer-of-plain-host-memory

// Before
// The caller frees `*block` once the buffer is destroyed.
cl_int make_parent(cl_context context, size_t bytes, void** block, cl_mem* buffer) {
  *block = malloc(bytes);
  if (!*block) return CL_OUT_OF_HOST_MEMORY;
  cl_int error;
  *buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, *block, &error);
  return error;
}

// After
// The caller frees `*block` once the buffer is destroyed.
cl_int make_parent(cl_context context, cl_device_id device, size_t bytes, void** block, cl_mem* buffer) {
  cl_uint bits;
  cl_int error = clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
  if (error) return error;
  const size_t alignment = bits / 8;
  *block = malloc(bytes + alignment);
  if (!*block) return CL_OUT_OF_HOST_MEMORY;
  char* aligned = (char*)*block + (alignment - (uintptr_t)*block % alignment);
  *buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, aligned, &error);
  return error;
}
