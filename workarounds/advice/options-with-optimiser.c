// Build without -cl-opt-disable if a kernel has both a constant argument and an initialised private array.
// Probes: build.constant-argument-beside-initialised-array

// Before
cl_int build(cl_program program, cl_device_id device) {
  return clBuildProgram(program, 1, &device, "-cl-opt-disable", NULL, NULL);
}

// After
cl_int build(cl_program program, cl_device_id device) { return clBuildProgram(program, 1, &device, "", NULL, NULL); }
