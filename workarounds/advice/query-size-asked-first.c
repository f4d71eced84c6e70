// Ask for the size of a numeric answer first, and read that many bytes into a cl_ulong that is set to 0.
// Probes: limits.device-query-sizes

// Before
cl_int device_bitfield(cl_device_id device, cl_device_info query, cl_ulong* value) {
  return clGetDeviceInfo(device, query, sizeof *value, value, NULL);
}

// After
// A driver may answer with fewer bytes than the type has. On a little-endian host they land in the low end.
cl_int device_bitfield(cl_device_id device, cl_device_info query, cl_ulong* value) {
  size_t size;
  const cl_int error = clGetDeviceInfo(device, query, 0, NULL, &size);
  if (error) return error;
  *value = 0;
  return clGetDeviceInfo(device, query, size < sizeof *value ? size : sizeof *value, value, NULL);
}
