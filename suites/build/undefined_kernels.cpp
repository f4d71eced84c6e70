// Kernels that would be undefined if they ran, in a program whose other kernel is sound.
#include "programs.hpp"

namespace clq {

static Cases<std::string> undefined_bodies() {
  return {{"branch-on-unset-variable", "int unset; if (unset) *out = 1; else out[1] = 2;"},
          {"loop-on-unset-variable", "int unset; while (unset != 5) out[get_global_id(0)] += 1;"},
          {"switch-on-unset-variable",
           "again:; volatile int unset; switch (unset) { case 2: case 40: case 900: case 70001: goto again; }"},
          {"store-through-null", "global int* nowhere = 0; *nowhere = *out;"},
          {"division-by-zero", "int zero = 0; *out /= zero;"},
          {"index-past-array", "int pair[2] = {1, 2}, index = 9; pair[index] = *out; *out = pair[*out & 1];"}};
}

// An optimiser reduces such a kernel to a trap or an endless loop, which the passes after it do not expect. A program
// that is cached has all its kernels compiled, so one mistake in an unused kernel ends the application.
PROBE({.id = "build.undefined-kernel-never-launched",
       .kind = Kind::portability,
       .summary = "A program builds, gives its binary and works, though a kernel that is never launched is undefined",
       .spec = c_spec("the-opencl-c-programming-language"),
       .rule = "These mistakes are undefined when they are executed. C99 says nothing of how a compiler may fail.",
       .uses = {"clBuildProgram", "CL_PROGRAM_BINARIES"},
       .reports = {"https://github.com/intel/intel-graphics-compiler/issues/387"},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash},
      undefined_bodies()) {
  TRIGGER {
    // Each has a program of its own: among the others, PoCL 7.1 does not crash on the switch.
    cases.each([&](const std::string& body) {
      const cl::Program program =
          gpu.build(increment_source + "\nkernel void unused(global int* out) { " + body + " }");
      binary_of(program);
      expect_turns(gpu, program, 41, 42);
    });
  }
}

}  // namespace clq
