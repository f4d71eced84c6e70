// Paste the headers' text into the source, instead of passing them to clCompileProgram.
// Probes: build.embedded-headers

// Before
// The source begins with #include "lib/common.h".
cl_int compile(cl_context context, const char* header, const char* source, cl_program* object) {
  const char* name = "lib/common.h";
  cl_int error;
  cl_program embedded = clCreateProgramWithSource(context, 1, &header, NULL, &error);
  if (error) return error;
  *object = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  if (!error) error = clCompileProgram(*object, 0, NULL, "", 1, &embedded, &name, NULL, NULL);
  clReleaseProgram(embedded);
  return error;
}

// After
// The source no longer has the #include line.
cl_int compile(cl_context context, const char* header, const char* source, cl_program* object) {
  const char* joined[] = {header, "\n", source};
  cl_int error;
  *object = clCreateProgramWithSource(context, 3, joined, NULL, &error);
  if (error) return error;
  return clCompileProgram(*object, 0, NULL, "", 0, NULL, NULL, NULL, NULL);
}
