// What devices claim, beside the probes that put each claim to the test.
#pragma once

#include <string>
#include <vector>

#include "model.hpp"

namespace clq {

// An extension, or an optional feature of OpenCL C.
struct Claim {
  std::string name;
  std::vector<ProbeId> probes;  // Those that name it among their uses.
};

// Sorted by name.
std::vector<Claim> claims_of(const Device& device, const std::vector<Probe>& probes);

// A Markdown page with a row for each claim of any of the devices. One that has no probe says why, where that is known.
std::string coverage_page(const std::vector<Device>& devices, const std::vector<Probe>& probes);

}  // namespace clq
