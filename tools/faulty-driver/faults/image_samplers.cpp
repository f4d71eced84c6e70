// Faults in samplers that are made on the host.
#include <map>
#include <set>

#include "fault.hpp"

namespace faulty {

// Early PoCL.
FAULT("no-host-samplers") { refuse<&Api::clCreateSampler>(CL_INVALID_OPERATION); }

FAULT("host-sampler-has-no-border") {
  edit_arguments<&Api::clCreateSampler>([](auto&, auto&, cl_addressing_mode& addressing, auto&...) {
    if (addressing == CL_ADDRESS_CLAMP) addressing = CL_ADDRESS_CLAMP_TO_EDGE;
  });
}

// A kernel is specialised for the first sampler that it gets, and again only if the kind of coordinates changes. Both
// are kept alive, so that no address comes twice.
FAULT("first-sampler-sticks") {
  static std::set<cl_sampler> samplers;
  static std::map<std::pair<cl_kernel, cl_bool>, cl_sampler> first;
  refuse<&Api::clReleaseSampler>(CL_SUCCESS);
  refuse<&Api::clReleaseKernel>(CL_SUCCESS);
  wrap<&Api::clCreateSampler>([](auto& next, auto... arguments) { return *samplers.insert(next(arguments...)).first; });
  edit_arguments<&Api::clSetKernelArg>([](cl_kernel kernel, cl_uint, size_t size, const void*& value) {
    const auto* given = static_cast<const cl_sampler*>(value);
    if (size != sizeof *given || !given || !samplers.contains(*given)) return;
    const auto normalized = ask<cl_bool>(real().clGetSamplerInfo, *given, CL_SAMPLER_NORMALIZED_COORDS);
    value = &first.emplace(std::pair(kernel, normalized), *given).first->second;
  });
}

}  // namespace faulty
