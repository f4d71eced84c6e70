// Early returns that are never taken, among barriers: the code that languages with checked arrays generate.
#include <numeric>

#include "programs.hpp"

namespace clq {
namespace {

constexpr cl_uint checked_group = 8;
constexpr cl_uint checked_items = 3;

struct CheckedKernel {
  std::string name;
  int (*expected_at)(int id);
};

int opposite_raised(int id, int others_by) {
  const int opposite = id ^ 7;
  return opposite + (opposite % 8 < int(checked_items) ? 100 : others_by);
}

int sum_round_the_row(int id) {
  int sum = 0;
  for (int i = 0; i < int(checked_items) + id % 8; ++i) sum += i % 8;
  return sum;
}

Cases<CheckedKernel> checked_kernels() {
  const std::vector<CheckedKernel> kernels{{"in_branch", [](int id) { return opposite_raised(id, 0); }},
                                           {"in_both_branches", [](int id) { return opposite_raised(id, 200); }},
                                           {"in_uneven_loop", sum_round_the_row},
                                           {"in_tree", [](int id) { return id / 8 * 64 + 28; }},
                                           {"before_barrier", [](int id) { return (id ^ 6) + 100; }}};
  Cases<CheckedKernel> cases;
  for (const CheckedKernel& kernel : kernels) cases.push_back({kernel.name, kernel});
  return cases;
}

}  // namespace

// A return makes the barriers after it look conditional. PoCL then sends all work-items down the first one's path,
// which broke the kernels that Julia generates.
PROBE(
    {.id = "build.bounds-checks-among-barriers",
     .summary = "A return that no work-item takes may stand in a branch or a loop between barriers",
     .spec = c_spec("synchronization-functions"),
     .rule = "No work-item returns early, so all of them reach each barrier. Between barriers their paths may differ.",
     .uses = {"barrier"},
     .reports = {"https://github.com/pocl/pocl/pull/2235", "https://github.com/pocl/pocl/pull/2281"},
     .needs = {with_groups_of(checked_group)},
     .builds_on = {"build.trivial-kernel"},
     .workaround = "Note a failed check in global memory and go on, instead of returning."},
    checked_kernels()) {
  const auto computes = [&](const std::string& out_of_bounds) {
    const cl::Program program =
        gpu.build("#define OUT_OF_BOUNDS " + out_of_bounds + "\n" + kernel_file("build/bounds_checks.cl"));
    cases.each([&](const CheckedKernel& checked) {
      const cl::Kernel kernel(program, checked.name.c_str());
      skip_unless(gpu.group_limit(kernel) >= checked_group, "the kernel has no work-groups of 8 items");
      std::vector<cl_int> data(2 * checked_group);
      std::iota(data.begin(), data.end(), 0);
      std::vector<cl_int> expected(data.size());
      std::transform(data.begin(), data.end(), expected.begin(), checked.expected_at);
      const auto observed =
          gpu.run(kernel, data, data.size(), checked_group, checked_items, checked_items, checked_group);
      expect_values("data", observed, expected);
    });
  };
  TRIGGER { computes("return"); }
  WORKAROUND { computes("data[id] = -1"); }
}

}  // namespace clq
