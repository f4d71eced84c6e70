#pragma once

#include "registry.hpp"

namespace clq {

// A launch file as a probe, whose cases are its tests. Throws InputError if the file cannot be read.
DeclaredProbe launch_probe(const ProbeId& id, const LaunchOrder& order);

}  // namespace clq
