// Test macros of your own, passed with -D for each name in CL_DEVICE_EXTENSIONS.
// Probes: build.extension-macro-implies-listed

// Before
// The kernels test the compiler's macros, as in #ifdef cl_khr_fp16.
cl_int build(cl_program program, cl_device_id device) { return clBuildProgram(program, 1, &device, "", NULL, NULL); }

// After
// The kernels test these macros, as in #ifdef HAS_cl_khr_fp16.
cl_int build(cl_program program, cl_device_id device) {
  char names[16384];
  char options[5 * sizeof names] = "";  // A name and its space take 2 characters or more, and grow by 7.
  const cl_int error = clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof names, names, NULL);
  if (error) return error;
  char* end = options;
  for (const char* name = strtok(names, " "); name; name = strtok(NULL, " ")) end += sprintf(end, " -D HAS_%s", name);
  return clBuildProgram(program, 1, &device, options, NULL, NULL);
}
