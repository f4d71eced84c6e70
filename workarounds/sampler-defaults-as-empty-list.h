// Pass an empty list of a sampler's properties in place of NULL.
// Probes: images.sampler-queries
// Replaces: clCreateSamplerWithProperties
#include "common/host.h"

static inline cl_sampler clq_clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties* properties,
                                                           cl_int* code) {
  const cl_sampler_properties none[] = {0};
  return clCreateSamplerWithProperties(context, properties ? properties : none, code);
}
