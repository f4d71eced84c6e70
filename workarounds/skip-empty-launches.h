// From OpenCL 2.1 on, enqueue a marker in place of a launch of no work-items. Before that, do not make the launch.
// Probes: limits.zero-global-size
// Replaces: clEnqueueNDRangeKernel
#include "common/nothing.h"

static inline cl_int clq_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                                const size_t* offset, const size_t* global, const size_t* local,
                                                cl_uint count, const cl_event* waits, cl_event* event) {
  for (cl_uint axis = 0; global && dimensions <= 3 && axis < dimensions; ++axis) {
    if (global[axis] != 0 || clq_queue_version(queue) < 21) continue;
    return clq_enqueue_nothing(queue, CL_FALSE, count, waits, event);
  }
  return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, waits, event);
}
