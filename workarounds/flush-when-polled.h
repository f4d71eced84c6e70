// Flush the queue of an event that is found still queued, or is given a callback.
// Probes: queues.progress-without-flush
// Unless: queues.flush-does-not-block
// Replaces: clGetEventInfo clSetEventCallback
#include "common/host.h"

static inline void clq_flush_if_queued(cl_event event) {
  cl_command_queue queue = NULL;
  cl_int status = CL_COMPLETE;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status == CL_QUEUED) clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL);
  if (queue) clFlush(queue);
}

static inline cl_int clq_clGetEventInfo(cl_event event, cl_event_info query, size_t size, void* value,
                                        size_t* size_out) {
  if (query == CL_EVENT_COMMAND_EXECUTION_STATUS) clq_flush_if_queued(event);
  return clGetEventInfo(event, query, size, value, size_out);
}

// The flush comes first, since the callback may release the event.
static inline cl_int clq_clSetEventCallback(cl_event event, cl_int status,
                                            void(CL_CALLBACK* callback)(cl_event, cl_int, void*), void* data) {
  clq_flush_if_queued(event);
  return clSetEventCallback(event, status, callback, data);
}
