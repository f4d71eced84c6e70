// Give math options to clCompileProgram only. The linker's merely permit, so a program is right without them.
// Probes: build.linker-options
// Replaces: clLinkProgram
#include "common/options.h"

static inline cl_program clq_clLinkProgram(cl_context context, cl_uint count, const cl_device_id* devices,
                                           const char* options, cl_uint input_count, const cl_program* inputs,
                                           clq_build_callback callback, void* data, cl_int* code) {
  const char* const permits[] = {"-cl-denorms-are-zero", "-cl-no-signed-zeros",   "-cl-no-signed-zeroes",
                                 "-cl-finite-math-only", "-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations",
                                 "-cl-no-subgroup-ifp"};
  char* edited = NULL;
  for (size_t i = 0; i < sizeof permits / sizeof *permits; ++i) {
    if (!clq_find_option(options, permits[i])) continue;
    if (!edited) edited = clq_copy_options(options, "");
    clq_remove_option(edited, permits[i]);
  }
  cl_program linked =
      clLinkProgram(context, count, devices, edited ? edited : options, input_count, inputs, callback, data, code);
  free(edited);
  return linked;
}
