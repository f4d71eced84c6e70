// Round the size of every local argument up to a multiple of 128 bytes.
// Probes: limits.pointer-argument-alignment

// Before
cl_int set_local(cl_kernel kernel, cl_uint index, size_t bytes) { return clSetKernelArg(kernel, index, bytes, NULL); }

// After
// A driver may put each local argument straight after the last. 128 bytes is the alignment of the widest type.
cl_int set_local(cl_kernel kernel, cl_uint index, size_t bytes) {
  return clSetKernelArg(kernel, index, (bytes + 127) / 128 * 128, NULL);
}
