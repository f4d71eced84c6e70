// Hold a reference to a user event until clSetUserEventStatus has returned, since its callback may release it.
// Probes: queues.callback-releases-its-event
// Replaces: clSetUserEventStatus
#include "common/host.h"

static inline cl_int clq_clSetUserEventStatus(cl_event event, cl_int status) {
  const cl_int retained = clRetainEvent(event);
  const cl_int code = clSetUserEventStatus(event, status);
  if (retained == CL_SUCCESS) clReleaseEvent(event);
  return code;
}
