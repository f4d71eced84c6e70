// Enqueue a marker in place of a transfer of no bytes.
// Probes: queues.empty-transfers
// Replaces: clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueCopyBuffer
#include "common/nothing.h"

static inline cl_int clq_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                             size_t size, void* to, cl_uint count, const cl_event* waits,
                                             cl_event* event) {
  if (size == 0) return clq_enqueue_nothing(queue, blocking, count, waits, event);
  return clEnqueueReadBuffer(queue, buffer, blocking, offset, size, to, count, waits, event);
}

static inline cl_int clq_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                              size_t size, const void* from, cl_uint count, const cl_event* waits,
                                              cl_event* event) {
  if (size == 0) return clq_enqueue_nothing(queue, blocking, count, waits, event);
  return clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, from, count, waits, event);
}

static inline cl_int clq_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                             size_t to_offset, size_t size, cl_uint count, const cl_event* waits,
                                             cl_event* event) {
  if (size == 0) return clq_enqueue_nothing(queue, CL_FALSE, count, waits, event);
  return clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, count, waits, event);
}
