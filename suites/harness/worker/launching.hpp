#pragma once

#include "launch.hpp"
#include "registry.hpp"

namespace clq {

// The order's file, with what the order puts in place of its own. Throws InputError.
Launch launch_of(const LaunchOrder& order);

void skip_unless_met(const Gpu& gpu, const LaunchNeeds& needs);
Build build_launch(const Gpu& gpu, const Launch& launch);

// A launch file as a probe, whose cases are its tests. Throws InputError if the file cannot be read.
DeclaredProbe launch_probe(const ProbeId& id, const LaunchOrder& order);

}  // namespace clq
