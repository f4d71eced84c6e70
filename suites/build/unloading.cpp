// Unloading the compiler.
#include "programs.hpp"

namespace clq {

// Long-running programs unload the compiler after start-up, and build again when a user changes a formula.
PROBE({.id = "build.unloaded-compiler-returns",
       .summary = "After the compiler is unloaded, built programs still run and new ones build",
       .spec = api_spec("clUnloadPlatformCompiler"),
       .rule = "Unloading is a hint that succeeds, and a later build loads the compiler again.",
       .uses = {"clUnloadPlatformCompiler"},
       .needs = {with_opencl(1, 2)},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const cl::Program earlier = gpu.build(increment_source);
    expect_success("clUnloadPlatformCompiler", clUnloadPlatformCompiler(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM)));
    cases.check<"built=before">([&] { expect_turns(gpu, earlier, 41, 42); });
    cases.check<"built=after">(
        [&] { expect_turns(gpu, gpu.build("kernel void k(global int* out) { *out += 2; }"), 40, 42); });
  }
}

}  // namespace clq
