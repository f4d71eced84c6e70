#include "probe.hpp"

namespace clq {

// Applications run for hours, and a test for a moment. This row also takes every fault that the runner meets in a used
// process and cannot blame on one probe; the cell then lists the probes that led up to it.
PROBE({.id = "queues.long-lived-process",
       .summary = "Valid work that succeeds in a new process also succeeds after other valid work",
       .spec = api_spec("_execution_model"),
       .rule = "What a call or a kernel does never depends on unrelated work that has ended.",
       .uses = {"clBuildProgram", "clEnqueueNDRangeKernel"},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash}) {
  const auto works_for = [&](cl_int rounds) {
    for (cl_int round = 0; round < rounds; ++round) {
      const cl::Kernel kernel = gpu.kernel("kernel void k(global int* out) { *out += 1; }");
      expect_values(text("the result of round ", round), gpu.run<cl_int>(kernel, {round}, 1), {round + 1});
    }
  };
  CONTROL { works_for(1); }
  TRIGGER { works_for(16); }
}

}  // namespace clq
