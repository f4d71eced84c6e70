// Always pass a param_value_size_ret when asking for a context's properties.
// Probes: limits.context-without-properties
// Replaces: clGetContextInfo
#include "common/host.h"

static inline cl_int clq_clGetContextInfo(cl_context context, cl_context_info query, size_t size, void* value,
                                          size_t* size_out) {
  size_t ignored = 0;
  return clGetContextInfo(context, query, size, value,
                          !size_out && query == CL_CONTEXT_PROPERTIES ? &ignored : size_out);
}
