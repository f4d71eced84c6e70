// Pass -D __FAST_RELAXED_MATH__ beside -cl-fast-relaxed-math, and give literals the suffix f.
// Probes: build.math-options-take-effect

// Before
cl_int build(cl_context context, cl_program* program) {
  const char* source = "kernel void damp(global float* x) { x[get_global_id(0)] *= 0.1; }";
  const char* options = "-cl-single-precision-constant -cl-fast-relaxed-math";
  cl_int error;
  *program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  if (error) return error;
  return clBuildProgram(*program, 0, NULL, options, NULL, NULL);
}

// After
// A driver may accept both options and heed neither.
cl_int build(cl_context context, cl_program* program) {
  const char* source = "kernel void damp(global float* x) { x[get_global_id(0)] *= 0.1f; }";
  const char* options = "-cl-single-precision-constant -cl-fast-relaxed-math -D __FAST_RELAXED_MATH__";
  cl_int error;
  *program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  if (error) return error;
  return clBuildProgram(*program, 0, NULL, options, NULL, NULL);
}
