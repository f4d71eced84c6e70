// Where there is no default device, take the first of all.
// Probes: limits.default-device
// Replaces: clGetDeviceIDs clCreateContextFromType
#include "common/host.h"

static inline cl_int clq_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                        cl_device_id* devices, cl_uint* count) {
  cl_int code = clGetDeviceIDs(platform, type, capacity, devices, count);
  if (code != CL_DEVICE_NOT_FOUND || type != CL_DEVICE_TYPE_DEFAULT) return code;
  code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices ? 1 : 0, devices, count);
  if (code == CL_SUCCESS && count) *count = 1;
  return code;
}

static inline cl_context clq_clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                                     void(CL_CALLBACK* notify)(const char*, const void*, size_t, void*),
                                                     void* data, cl_int* code) {
  cl_platform_id platform = NULL;
  cl_device_id first = NULL;
  for (const cl_context_properties* property = properties; property && *property; property += 2) {
    if (*property == CL_CONTEXT_PLATFORM) platform = (cl_platform_id)property[1];
  }
  const int lacks_default = type == CL_DEVICE_TYPE_DEFAULT &&
                            clGetDeviceIDs(platform, type, 1, &first, NULL) == CL_DEVICE_NOT_FOUND &&
                            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, NULL) == CL_SUCCESS;
  return lacks_default ? clCreateContext(properties, 1, &first, notify, data, code)
                       : clCreateContextFromType(properties, type, notify, data, code);
}
