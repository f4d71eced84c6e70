// Pass -cl-std=CL1.2 where no language is chosen. A program that needs more is then built again as it was asked.
// Probes: build.default-language-is-1x
// Replaces: clBuildProgram clCompileProgram
#include "common/options.h"
#include "common/versions.h"

// NULL if there is nothing to choose, as for a binary.
static inline char* clq_with_language(cl_program program, cl_device_id device, const char* options) {
  size_t source_size = 0;
  if (options && strstr(options, "-cl-std=")) return NULL;
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &source_size);
  if (source_size <= 1 || clq_version(device, CL_DEVICE_OPENCL_C_VERSION) < 12) return NULL;
  return clq_copy_options(options, "-cl-std=CL1.2");
}

static inline cl_int clq_clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                                        const char* options, clq_build_callback callback, void* data) {
  char* chosen =
      callback || !data ? clq_with_language(program, clq_build_device(program, count, devices), options) : NULL;
  const int built = chosen && clBuildProgram(program, count, devices, chosen, NULL, NULL) == CL_SUCCESS;
  free(chosen);
  if (!built) return clBuildProgram(program, count, devices, options, callback, data);
  if (callback) callback(program, data);
  return CL_SUCCESS;
}

static inline cl_int clq_clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                                          const char* options, cl_uint header_count, const cl_program* headers,
                                          const char** names, clq_build_callback callback, void* data) {
  char* chosen =
      callback || !data ? clq_with_language(program, clq_build_device(program, count, devices), options) : NULL;
  const int built = chosen && clCompileProgram(program, count, devices, chosen, header_count, headers, names, NULL,
                                               NULL) == CL_SUCCESS;
  free(chosen);
  if (!built) return clCompileProgram(program, count, devices, options, header_count, headers, names, callback, data);
  if (callback) callback(program, data);
  return CL_SUCCESS;
}
