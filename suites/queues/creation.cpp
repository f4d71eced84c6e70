#include "probe.hpp"

namespace clq {

// A Radeon HD 6750M that macOS had powered off was listed and gave a context, but no queue. The same was seen on
// headless Macs. No other call helps on that device, so the runner names the next usable one.
PROBE({.id = "queues.listed-device-gives-queue",
       .summary = "A listed device gives a context and a queue with no properties",
       .spec = api_spec("clCreateCommandQueue"),
       .rule = "CL_INVALID_VALUE is for invalid properties only. A device that says it is available takes commands.",
       .uses = {"clCreateContext", "clCreateCommandQueue"},
       .reports = {"Ready project list, \"work group size errors\", 2012"},
       .role = Role::opening}) {
  CONTROL {
    expect_truthful(gpu.info<cl_bool>(CL_DEVICE_AVAILABLE), "a device that is available", "one that says it is not");
  }
  TRIGGER {
    gpu.context = cl::Context(gpu.device);
    gpu.queue = gpu.make_queue();
    expect_values("a buffer read back", gpu.read<cl_int>(gpu.buffer<cl_int>({4, 2})), {4, 2});
  }
}

}  // namespace clq
