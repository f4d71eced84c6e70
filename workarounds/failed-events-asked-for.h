// Ask each event for its status: after clWaitForEvents, and before a blocking read or write that waits for it.
// Probes: queues.wait-for-failed-event queues.blocking-read-after-failed-event
// Replaces: clWaitForEvents clEnqueueReadBuffer clEnqueueWriteBuffer
#include "common/host.h"

static inline int clq_any_has_failed(cl_uint count, const cl_event* events) {
  for (cl_uint i = 0; events && i < count; ++i) {
    cl_int status = CL_COMPLETE;
    clGetEventInfo(events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status < 0) return 1;
  }
  return 0;
}

static inline cl_int clq_clWaitForEvents(cl_uint count, const cl_event* events) {
  const cl_int code = clWaitForEvents(count, events);
  return code == CL_SUCCESS && clq_any_has_failed(count, events) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : code;
}

static inline cl_int clq_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                             size_t size, void* to, cl_uint count, const cl_event* waits,
                                             cl_event* event) {
  if (blocking && clq_any_has_failed(count, waits)) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  return clEnqueueReadBuffer(queue, buffer, blocking, offset, size, to, count, waits, event);
}

static inline cl_int clq_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                              size_t size, const void* from, cl_uint count, const cl_event* waits,
                                              cl_event* event) {
  if (blocking && clq_any_has_failed(count, waits)) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  return clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, from, count, waits, event);
}
