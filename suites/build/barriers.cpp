// Barriers in control flow. A compiler for a processor cuts the kernel at each one and loops over the work-items.
#include "two_groups.hpp"

namespace clq {

static Cases<TwoGroupKernel> barrier_kernels() {
  return kernel_cases({
      {.name = "in_nested_conditions", .group = 8, .n = 2, .expected_at = [](int id) { return id + 4400; }},
      {.name = "around_guarded_sum",
       .group = 8,
       .n = 3,
       .expected_at = [](int id) { return id % 4 < 3 && id / 4 < 3 ? 42 : id; }},
      {.name = "before_break", .group = 8, .n = 3, .expected_at = [](int id) { return id / 8 * 8 + (id + 3) % 8; }},
      {.name = "between_returns",
       .group = 8,
       .n = 1,
       .expected_at = [](int id) { return id >= 8 || id % 2 ? id : 7 - id; }},
  });
}

// PoCL ran the code after conditional barriers three times, and aborted on a sum that crossed barriers under a guard.
PROBE({.id = "build.barriers-in-control-flow",
       .summary = "Barriers work in nested loops, in branches, in a helper, before a break and between returns",
       .spec = c_spec("synchronization-functions"),
       .rule = "A barrier may stand anywhere, so long as all work-items of the group reach it or none does.",
       .uses = {"barrier"},
       .reports = {"https://github.com/pocl/pocl/issues/553", "https://github.com/pocl/pocl/issues/893"},
       .needs = {with_groups_of(8)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."},
      barrier_kernels()) {
  const std::string source = kernel_file("build/barriers.cl");
  TRIGGER { expect_each_kernel(gpu, gpu.build(source), cases); }
  WORKAROUND { expect_each_kernel(gpu, gpu.build(source, "-cl-opt-disable"), cases); }
}

// PoCL crashed while working out the regions of this kernel.
PROBE({.id = "build.swap-loops-between-barriers",
       .summary = "Three compare-and-swap loops with barriers between them build and run",
       .spec = c_spec("atomic-legacy"),
       .rule = "Work-items may take different numbers of turns in a loop that holds no barrier.",
       .uses = {"barrier", "atomic_cmpxchg"},
       .reports = {"https://github.com/pocl/pocl/issues/1509"},
       .needs = {with_language(1, 1), with_groups_of(10)},
       .builds_on = {"simulation.global-atomics"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    expect_two_groups(gpu, gpu.build(kernel_file("build/swap_loops.cl")), "k", 10, 32, [](int) { return 42; });
  }
}

// Every PoCL and NVIDIA's driver never finish this kernel.
PROBE(
    {.id = "build.guarded-barrier-in-uneven-loop",
     .summary = "A loop that work-items leave at different times may hold a barrier in the turns that all of them take",
     .spec = c_spec("synchronization-functions"),
     .rule = "From OpenCL 3.0, all work-items need reach a barrier only in those turns of a loop in which one does.",
     .uses = {"barrier"},
     .reports = {"https://github.com/pocl/pocl/issues/1167"},
     .needs = {with_opencl(3, 0), with_groups_of(8)},
     .builds_on = {"build.trivial-kernel"},
     .symptom = Symptom::hang,
     .workaround = "Split the loop into the turns that all work-items take, with the barrier, and the rest.",
     .risky = true}) {
  const auto sums = [&](const std::string& loops) {
    const std::string source =
        "kernel void k(global int* data, int n) {\n  int item = get_local_id(0), sum = 0, i = 0;\n  " + loops +
        "\n  data[get_global_id(0)] = sum;\n}";
    expect_two_groups(gpu, gpu.build(source), "k", 8, 2, [](int id) { return (id % 8 + 2) * (id % 8 + 3) / 2; });
  };
  const std::string split =
      "for (; i < n; ++i) { sum += i + 1; barrier(CLK_LOCAL_MEM_FENCE); } for (; i < n + item; ++i) sum += i + 1;";
  CONTROL { sums(split); }
  TRIGGER { sums("for (; i < n + item; ++i) { sum += i + 1; if (i < n) barrier(CLK_LOCAL_MEM_FENCE); }"); }
  WORKAROUND { sums(split); }
}

// A kernel's assertion prints and then spins. With one that never fires, PoCL 7.1 crashes and older versions hang.
PROBE({.id = "build.endless-loop-never-entered",
       .summary = "An endless loop in a branch that is never taken, before a barrier, does no harm",
       .spec = c_spec("synchronization-functions"),
       .rule = "No work-item enters the loop, so all of them reach the barrier.",
       .uses = {"barrier"},
       .reports = {"https://github.com/pocl/pocl/issues/2112"},
       .needs = {with_language(1, 2), with_groups_of(4)},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::hang,
       .workaround = "Return from the helper instead of spinning.",
       .risky = true}) {
  const auto reverses = [&](const std::string& stop) {
    const std::string source = "#define STOP " + stop + "\n" + kernel_file("build/assertion.cl");
    expect_two_groups(gpu, gpu.build(source), "k", 4, 0, [](int id) { return id ^ 3; });
  };
  CONTROL { reverses("return"); }
  TRIGGER { reverses("for (;;) {}"); }
  WORKAROUND { reverses("return"); }
}

// Intel's CPU runtime gives most work-items a wrong second value, which broke the transforms of a prime tester.
PROBE({.id = "build.butterfly-across-barrier",
       .summary = "Two private doubles keep their values through a butterfly before and after a barrier",
       .spec = c_spec("synchronization-functions"),
       .rule = "A barrier leaves private variables as they are, and fma of small whole numbers is exact.",
       .uses = {"barrier", "fma"},
       .reports = {"https://github.com/intel/llvm/issues/23220"},
       .needs = {with_doubles, with_groups_of(64)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Compute the product once, then add and subtract it."}) {
  const auto check = [&](const std::string& options) {
    const cl::Kernel kernel = gpu.kernel(kernel_file("build/butterfly.cl"), options);
    constexpr size_t items = 64;
    skip_unless(gpu.group_limit(kernel) >= items, text("the kernel has no work-groups of ", items, " items"));
    std::vector<cl_double> given(3 * items);
    for (size_t i = 0; i < given.size(); ++i) given[i] = double(i % 61 + 1);
    auto expected = given;
    for (size_t i = 0; i < items; ++i) {
      double& upper = expected[i];
      double& lower = expected[items + i];
      const double twiddle = expected[2 * items + i];
      for (int butterfly = 0; butterfly < 2; ++butterfly) {
        const double product = twiddle * lower;
        lower = upper - product;
        upper += product;
      }
    }
    expect_values("data", gpu.run(kernel, given, items, items), expected);
  };
  TRIGGER { check(""); }
  WORKAROUND { check("-D ONE_PRODUCT"); }
}

}  // namespace clq
