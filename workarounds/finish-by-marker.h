// Enqueue a marker and wait for it before clFinish.
// Probes: queues.finish-after-flush
// Replaces: clFinish
#include "common/nothing.h"

static inline cl_int clq_clFinish(cl_command_queue queue) {
  clq_enqueue_nothing(queue, CL_TRUE, 0, NULL, NULL);
  return clFinish(queue);
}
