// With -cl-std=CL1.1 or CL1.2, define the macro under which the driver declares the functions of images.
// Probes: build.built-ins-in-each-language
// Replaces: clBuildProgram clCompileProgram
#include "common/options.h"

static inline char* clq_edit_options(cl_program program, cl_device_id device, const char* options) {
  (void)program;
  cl_bool has_images = CL_FALSE;
  if (!clq_find_option(options, "-cl-std=CL1.1") && !clq_find_option(options, "-cl-std=CL1.2")) return NULL;
  clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, NULL);
  return has_images ? clq_copy_options(options, "-D__opencl_c_images=1") : NULL;
}

#include "common/edited_options.h"
