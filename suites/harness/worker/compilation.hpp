#pragma once

#include "gpu.hpp"
#include "protocol.hpp"

namespace clq {

// Builds a user's kernel file, and fills in the log, the time and each kernel's limits. Throws Mismatch if refused.
void compile(const Gpu& gpu, const LaunchOrder& order, Outcome& outcome);

}  // namespace clq
