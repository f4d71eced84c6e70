// Leave -cl-std out when the program is in OpenCL C 1.x.
// Probes: build.built-ins-in-each-language

// Before
cl_int build(cl_program program, cl_device_id device) {
  return clBuildProgram(program, 1, &device, "-cl-std=CL1.2", NULL, NULL);
}

// After
// Without the option, the language is to be the highest OpenCL C 1.x that the device has.
cl_int build(cl_program program, cl_device_id device) { return clBuildProgram(program, 1, &device, "", NULL, NULL); }
