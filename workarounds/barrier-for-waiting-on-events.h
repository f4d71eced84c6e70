// From OpenCL 1.2 on, enqueue a barrier with the events in place of clEnqueueWaitForEvents.
// Probes: queues.enqueue-wait-for-events
// Replaces: clEnqueueWaitForEvents
#include "common/versions.h"

static inline cl_int clq_clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event* events) {
  if (clq_queue_version(queue) < 12) return clEnqueueWaitForEvents(queue, count, events);
  if (count == 0 || !events) return CL_INVALID_VALUE;
  return clEnqueueBarrierWithWaitList(queue, count, events, NULL);
}
