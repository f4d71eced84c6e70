#ifndef CLQ_VERSIONS_H
#define CLQ_VERSIONS_H
#include "host.h"

// 12 for 1.2, from CL_DEVICE_VERSION or CL_DEVICE_OPENCL_C_VERSION.
static inline int clq_version(cl_device_id device, cl_device_info query) {
  char text[1024] = "";
  clGetDeviceInfo(device, query, sizeof text, text, NULL);
  const char* dot = strchr(text, '.');
  return dot && dot > text ? 10 * (dot[-1] - '0') + (dot[1] - '0') : 0;
}

static inline int clq_queue_version(cl_command_queue queue) {
  cl_device_id device = NULL;
  if (clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL) != CL_SUCCESS) return 0;
  return clq_version(device, CL_DEVICE_VERSION);
}
#endif
