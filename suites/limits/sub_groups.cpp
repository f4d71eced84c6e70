// What the host is told of a kernel's sub-groups.
#include "probe.hpp"

namespace clq {

static void with_sub_group_queries(const Gpu& gpu) {
  with_opencl(2, 1)(gpu);
  skip_unless(gpu.info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0, "the device does not claim sub-groups");
}

static size_t sub_group_answer(const Gpu& gpu, const cl::Kernel& kernel, cl_kernel_sub_group_info query,
                               const cl::NDRange& group) {
  size_t answer = 0;
  expect_success("clGetKernelSubGroupInfo",
                 clGetKernelSubGroupInfo(kernel(), gpu.device(), query, group.dimensions() * sizeof(size_t),
                                         group.get(), sizeof answer, &answer, nullptr));
  return answer;
}

// Programs size their buffers of partial results by these answers. PoCL's ignore a required size.
PROBE({.id = "limits.sub-group-queries",
       .summary = "clGetKernelSubGroupInfo gives the number and size of the sub-groups that a launch then has",
       .spec = api_spec("kernel-sub-group-info-table"),
       .rule = "The answers are for a launch of that local size, and intel_reqd_sub_group_size fixes the size.",
       .uses = {"cl_intel_required_subgroup_size", "clGetKernelSubGroupInfo", "get_num_sub_groups",
                "get_max_sub_group_size", "intel_reqd_sub_group_size"},
       .reports = {"https://github.com/pocl/pocl/pull/2195"},
       .needs = {with_sub_group_queries},
       .builds_on = {"build.trivial-kernel"}},
      combined(Cases<cl_uint>{{"size=any", 0}, {"size=8", 8}, {"size=16", 16}},
               Cases<cl::NDRange>{{"group=64", {64}}, {"group=16x3", {16, 3}}})) {
  TRIGGER {
    cases.each([&](cl_uint required, const cl::NDRange& group) {
      if (required > 0) with_extension("cl_intel_required_subgroup_size")(gpu);
      const std::string attribute =
          required > 0 ? text("__attribute__((intel_reqd_sub_group_size(", required, ")))\n") : "";
      const Build built = gpu.try_build(attribute + R"(kernel void k(global uint* out) {
  if (get_local_id(0) > 0 || get_local_id(1) > 0) return;
  out[0] = get_num_sub_groups();
  out[1] = get_max_sub_group_size();
})",
                                        gpu.version() >= Version{3, 0} ? "-cl-std=CL3.0" : "-cl-std=CL2.0");
      skip_unless(required == 0 || built.code != CL_BUILD_PROGRAM_FAILURE, "the compiler refuses that size, as it may");
      expect_success("clBuildProgram", built.code, built.log);
      const cl::Kernel kernel(built.program, "k");
      skip_unless(gpu.group_limit(kernel) >= 64, "the kernel has no work-groups of 64 items");

      cannot_be_recorded("it compares a query with what a kernel saw");
      const auto seen = gpu.run<cl_uint>(kernel, {0, 0}, group, group);
      if (required > 0) expect_equal("get_max_sub_group_size()", seen[1], required);
      expect_answer("CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE",
                    sub_group_answer(gpu, kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, group), seen[0]);
      expect_answer("CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE",
                    sub_group_answer(gpu, kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, group), seen[1]);
    });
  }
}

}  // namespace clq
