// Faults in a device's first and last steps.
#include <cstdlib>

#include "fault.hpp"

namespace faulty {

FAULT("queue-refused") {
  refuse<&Api::clCreateCommandQueue>(CL_INVALID_VALUE);
  refuse<&Api::clCreateCommandQueueWithProperties>(CL_INVALID_VALUE);
}

FAULT("unknown-target") { reject_source("kernel", "error: unknown target CPU 'generic'"); }

// The driver frees its state in an exit handler, which it registers at its first build.
FAULT("release-after-shutdown-crashes") {
  static bool shut_down = false;
  before<&Api::clBuildProgram>([](auto...) { std::atexit([] { shut_down = true; }); });
  before<&Api::clReleaseMemObject>([](auto...) {
    if (shut_down) crash();
  });
}

FAULT("bounds-check-off-by-one") { replace_in_source(R"(if \((\w+) < (\w+)\))", "if ($1 <= $2)"); }

}  // namespace faulty
