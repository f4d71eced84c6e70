// After OpenCL 1.0, refuse clSetCommandQueueProperty and do not call the driver. Make another queue instead.
// Probes: queues.set-queue-property
// Replaces: clSetCommandQueueProperty
#include "common/versions.h"

static inline cl_int clq_clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
                                                   cl_bool enable, cl_command_queue_properties* old) {
  if (clq_queue_version(queue) > 10) return CL_INVALID_OPERATION;
  return clSetCommandQueueProperty(queue, properties, enable, old);
}
