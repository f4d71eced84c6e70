#pragma once

#include "gpu.hpp"
#include "launch.hpp"

namespace clq {

// Launches one test, and returns the bytes of each of its outputs. Skips a test that the device is too small for, and
// throws SuiteError for one that does not fit its kernel, which no driver is to be blamed for.
std::vector<Bytes> outputs_of_test(const Gpu& gpu, const cl::Program& program, const LaunchTest& test);

}  // namespace clq
