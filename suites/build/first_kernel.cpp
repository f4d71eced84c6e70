#include "probe.hpp"

namespace clq {

// PoCL 1.8 and older list a processor that their LLVM does not know, and then can build nothing for it.
PROBE({.id = "build.trivial-kernel",
       .summary = "A kernel of one statement builds and runs",
       .spec = api_spec("clBuildProgram"),
       .rule = "A device that has a compiler builds valid source.",
       .uses = {"clBuildProgram"},
       .reports = {"https://github.com/pocl/pocl/issues/1049"},
       .role = Role::setup}) {
  CONTROL {
    expect_accepted(gpu.info<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE), "a device with a compiler",
                    "one that says it has none");
  }
  TRIGGER {
    const auto kernel = gpu.kernel("kernel void k(global int* out) { *out += 1; }");
    expect_values("out", gpu.run<cl_int>(kernel, {41}, 1), {42});
  }
}

}  // namespace clq
