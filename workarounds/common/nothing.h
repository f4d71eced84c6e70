#ifndef CLQ_NOTHING_H
#define CLQ_NOTHING_H
#include "versions.h"

// Stands in for a command with no work to do: it waits as that would have, and gives an event.
static inline cl_int clq_enqueue_nothing(cl_command_queue queue, cl_bool blocking, cl_uint count, const cl_event* waits,
                                         cl_event* event) {
  cl_event marker = NULL;
  cl_int code = CL_SUCCESS;
  if (clq_queue_version(queue) >= 12) {
    code = clEnqueueMarkerWithWaitList(queue, count, waits, &marker);
  } else {
    if (count > 0) code = clEnqueueWaitForEvents(queue, count, waits);
    if (code == CL_SUCCESS) code = clEnqueueMarker(queue, &marker);
  }
  if (code != CL_SUCCESS) return code;
  if (blocking) code = clWaitForEvents(1, &marker);
  if (event && code == CL_SUCCESS) {
    *event = marker;
  } else {
    clReleaseEvent(marker);
  }
  return code;
}
#endif
