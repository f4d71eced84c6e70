// Both calls, with the options as clq_edit_options leaves them. That gives NULL for no change.
static inline cl_int clq_clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                                        const char* options, clq_build_callback callback, void* data) {
  char* edited = clq_edit_options(program, clq_build_device(program, count, devices), options);
  const cl_int code = clBuildProgram(program, count, devices, edited ? edited : options, callback, data);
  free(edited);
  return code;
}

static inline cl_int clq_clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                                          const char* options, cl_uint header_count, const cl_program* headers,
                                          const char** names, clq_build_callback callback, void* data) {
  char* edited = clq_edit_options(program, clq_build_device(program, count, devices), options);
  const cl_int code = clCompileProgram(program, count, devices, edited ? edited : options, header_count, headers, names,
                                       callback, data);
  free(edited);
  return code;
}
