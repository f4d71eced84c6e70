// Test the bits of CL_DEVICE_TYPE with &, not the whole value with ==.
// Probes: limits.single-device-type

// Before
const char* kind_of(cl_device_type type) {
  if (type == CL_DEVICE_TYPE_GPU) return "GPU";
  if (type == CL_DEVICE_TYPE_CPU) return "CPU";
  return "other";
}

// After
// A device may have several bits set, so the order of the tests decides what it counts as.
const char* kind_of(cl_device_type type) {
  if (type & CL_DEVICE_TYPE_GPU) return "GPU";
  if (type & CL_DEVICE_TYPE_CPU) return "CPU";
  return "other";
}
