// Where there is no default device, take the first of all.
// Probes: limits.default-device
// Replaces: clGetDeviceIDs
#include "common/host.h"

static inline cl_int clq_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                        cl_device_id* devices, cl_uint* count) {
  cl_int code = clGetDeviceIDs(platform, type, capacity, devices, count);
  if (code != CL_DEVICE_NOT_FOUND || type != CL_DEVICE_TYPE_DEFAULT) return code;
  code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices ? 1 : 0, devices, count);
  if (code == CL_SUCCESS && count) *count = 1;
  return code;
}
