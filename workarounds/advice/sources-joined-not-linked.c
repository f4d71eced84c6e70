// Join the sources, with distinct names for their static functions, and call clBuildProgram instead of linking.
// Probes: build.link-unlike-objects

// Before
cl_int build(cl_context context, const char* sources[2], cl_program* program) {
  cl_program objects[2] = {NULL, NULL};
  cl_int error = CL_SUCCESS;
  for (int i = 0; i < 2 && !error; ++i) {
    objects[i] = clCreateProgramWithSource(context, 1, &sources[i], NULL, &error);
    if (!error) error = clCompileProgram(objects[i], 0, NULL, "", 0, NULL, NULL, NULL, NULL);
  }
  if (!error) *program = clLinkProgram(context, 0, NULL, "", 2, objects, NULL, NULL, &error);
  if (objects[0]) clReleaseProgram(objects[0]);
  if (objects[1]) clReleaseProgram(objects[1]);
  return error;
}

// After
cl_int build(cl_context context, const char* sources[2], cl_program* program) {
  // Both sources have a static function named `helper`, so the second one's is renamed.
  const char* joined[] = {sources[0], "\n#define helper helper_2\n", sources[1]};
  cl_int error;
  *program = clCreateProgramWithSource(context, 3, joined, NULL, &error);
  if (error) return error;
  return clBuildProgram(*program, 0, NULL, "", NULL, NULL);
}
