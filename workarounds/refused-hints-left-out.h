// Try the options that are only hints on a trivial kernel, and leave out those that are refused.
// Probes: build.standard-options
// Replaces: clBuildProgram clCompileProgram
#include "common/options.h"

static inline int clq_is_refused(cl_program program, cl_device_id device, const char* option) {
  const char* source = "kernel void k(global int* out) { *out = 1; }";
  cl_context context = NULL;
  if (clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof context, &context, NULL) != CL_SUCCESS) return 0;
  cl_program trial = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (!trial) return 0;
  const cl_int code = clBuildProgram(trial, 1, &device, option, NULL, NULL);
  clReleaseProgram(trial);
  return code != CL_SUCCESS;
}

static inline char* clq_edit_options(cl_program program, cl_device_id device, const char* options) {
  const char* const hints[] = {"-g", "-cl-no-subgroup-ifp", "-cl-uniform-work-group-size"};
  char* edited = NULL;
  for (size_t i = 0; i < sizeof hints / sizeof *hints; ++i) {
    if (!clq_find_option(options, hints[i]) || !clq_is_refused(program, device, hints[i])) continue;
    if (!edited) edited = clq_copy_options(options, "");
    clq_remove_option(edited, hints[i]);
  }
  return edited;
}

#include "common/edited_options.h"
