// Create a new program object for each try at a build.
// Probes: build.failure-repeats

// Before
cl_int build(cl_context context, const char* source, cl_program* program) {
  cl_int error;
  *program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  if (error) return error;
  error = clBuildProgram(*program, 0, NULL, "-D FAST=1", NULL, NULL);
  if (error != CL_BUILD_PROGRAM_FAILURE) return error;
  return clBuildProgram(*program, 0, NULL, "-D FAST=0", NULL, NULL);
}

// After
cl_int build(cl_context context, const char* source, cl_program* program) {
  cl_int error;
  *program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  if (error) return error;
  error = clBuildProgram(*program, 0, NULL, "-D FAST=1", NULL, NULL);
  if (error != CL_BUILD_PROGRAM_FAILURE) return error;
  clReleaseProgram(*program);  // It may fail again whatever the options are.
  *program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  if (error) return error;
  return clBuildProgram(*program, 0, NULL, "-D FAST=0", NULL, NULL);
}
