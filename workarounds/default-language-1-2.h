// Pass -cl-std=CL1.2 where no language is chosen: at once if that is safe, or else if the build fails.
// Probes: build.default-language-is-1x
// Replaces: clBuildProgram clCompileProgram
#include "common/options.h"
#include "common/versions.h"

typedef struct {
  char* chosen;  // For the caller to free. NULL if there is nothing to choose, as for a binary.
  const char* first;
  const char* second;
} clq_tries;

// The program is first tried as it is where the option could change one that works. NVIDIA's compiler lowers
// __OPENCL_VERSION__ with the language. A PoCL with generic pointers lacks some built-ins of 1.2, and aborts at launch.
static inline clq_tries clq_language_tries(cl_program program, cl_device_id device, const char* options) {
  clq_tries tries = {NULL, options, options};
  size_t size = 0;
  if (options && strstr(options, "-cl-std=")) return tries;
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
  if (size <= 1 || clq_version(device, CL_DEVICE_OPENCL_C_VERSION) < 12) return tries;
  char* source = (char*)calloc(size, 1);
  if (!source) return tries;
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
  tries.chosen = clq_copy_options(options, "-cl-std=CL1.2");
  cl_bool has_generic_pointers = CL_FALSE;
  clGetDeviceInfo(device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, sizeof(cl_bool), &has_generic_pointers, NULL);
  if (has_generic_pointers || strstr(source, "__OPENCL_VERSION__") || strstr(source, "include")) {
    tries.second = tries.chosen;
  } else {
    tries.first = tries.chosen;
  }
  free(source);
  return tries;
}

static inline cl_int clq_clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                                        const char* options, clq_build_callback callback, void* data) {
  const clq_tries tries = clq_language_tries(program, clq_build_device(program, count, devices), options);
  cl_int code = CL_SUCCESS;
  if (!tries.chosen || (data && !callback) ||
      clBuildProgram(program, count, devices, tries.first, NULL, NULL) != CL_SUCCESS) {
    code = clBuildProgram(program, count, devices, tries.second, callback, data);
  } else if (callback) {
    callback(program, data);
  }
  free(tries.chosen);
  return code;
}

static inline cl_int clq_clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                                          const char* options, cl_uint header_count, const cl_program* headers,
                                          const char** names, clq_build_callback callback, void* data) {
  const clq_tries tries = clq_language_tries(program, clq_build_device(program, count, devices), options);
  cl_int code = CL_SUCCESS;
  if (!tries.chosen || (data && !callback) ||
      clCompileProgram(program, count, devices, tries.first, header_count, headers, names, NULL, NULL) != CL_SUCCESS) {
    code = clCompileProgram(program, count, devices, tries.second, header_count, headers, names, callback, data);
  } else if (callback) {
    callback(program, data);
  }
  free(tries.chosen);
  return code;
}
