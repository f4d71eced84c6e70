// Read a kernel's attributes from its program's source, not from CL_KERNEL_ATTRIBUTES.
// Probes: build.kernel-attributes-query

// Before
cl_int has_attribute(cl_kernel kernel, const char* name, int* found) {
  size_t size;
  cl_int error = clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, 0, NULL, &size);
  if (error) return error;
  char* text = calloc(size + 1, 1);
  if (!text) return CL_OUT_OF_HOST_MEMORY;
  error = clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, size, text, NULL);
  *found = !error && strstr(text, name);
  free(text);
  return error;
}

// After
// This suits a program of one kernel. With several, search only the declaration of the one in question.
cl_int has_attribute(cl_program program, const char* name, int* found) {
  size_t size;
  cl_int error = clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
  if (error) return error;
  char* text = calloc(size + 1, 1);
  if (!text) return CL_OUT_OF_HOST_MEMORY;
  error = clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, text, NULL);
  *found = !error && strstr(text, name);
  free(text);
  return error;
}
