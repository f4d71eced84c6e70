// Runs the small kernels with which compilers' optimisers are probed.
#pragma once

#include <numeric>
#include <string>
#include <vector>

#include "programs.hpp"

namespace clq {

// Launches `name(global int* data, int n)` in two groups, on data that starts as each work-item's id. The kernels take
// their bounds from `n`, so that the compiler cannot work out the result.
inline void expect_two_groups(const Gpu& gpu, const cl::Program& program, const std::string& name, size_t group,
                              cl_int n, const std::function<cl_int(cl_int)>& expected_at) {
  const cl::Kernel kernel(program, name.c_str());
  skip_unless(gpu.group_limit(kernel) >= group, text("the kernel has no work-groups of ", group, " items"));
  std::vector<cl_int> data(2 * group);
  std::vector<cl_int> expected(data.size());
  std::iota(data.begin(), data.end(), 0);
  std::transform(data.begin(), data.end(), expected.begin(), expected_at);
  expect_values("data", gpu.run(kernel, data, data.size(), group, n), expected);
}

struct TwoGroupKernel {
  std::string name;
  size_t group = 1;
  cl_int n = 0;
  std::function<cl_int(cl_int)> expected_at;
};

// The kernels of one program, each a case.
inline Cases<TwoGroupKernel> kernel_cases(const std::vector<TwoGroupKernel>& kernels) {
  Cases<TwoGroupKernel> cases;
  for (const TwoGroupKernel& kernel : kernels) cases.push_back({kernel.name, kernel});
  return cases;
}

inline void expect_each_kernel(const Gpu& gpu, const cl::Program& program, const CaseTable<TwoGroupKernel>& cases) {
  cases.each([&](const TwoGroupKernel& kernel) {
    expect_two_groups(gpu, program, kernel.name, kernel.group, kernel.n, kernel.expected_at);
  });
}

}  // namespace clq
