// Work-groups whose shape the driver chooses: by itself, or from what is left over.
#include "extensions.hpp"
#include "launches.hpp"

namespace clq {

// Programs size their local buffers by the answer, and then launch with no local size.
PROBE({.id = "limits.suggested-local-size",
       .summary = "The suggested local size is the one that a launch with none then gets",
       .spec = api_spec("clGetKernelSuggestedLocalWorkSizeKHR"),
       .rule = "The answer is expected to match the driver's choice for the same kernel, arguments and range.",
       .uses = {"cl_khr_suggested_local_work_size"},
       .needs = {with_opencl(1, 2), with_extension("cl_khr_suggested_local_work_size")},
       .builds_on = {"build.trivial-kernel"}},
      Cases<cl::NDRange>{{"4096", {4096}}, {"1009", {1009}}, {"60x50", {60, 50}}, {"12x7x20", {12, 7, 20}}}) {
  TRIGGER {
    cases.each([&](const cl::NDRange& global) {
      cl::Kernel kernel = shared_kernel(gpu, R"(kernel void k(global uint* sizes) {
  if (get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return;
  for (uint axis = 0; axis < get_work_dim(); ++axis) sizes[axis] = get_local_size(axis);
})");
      const cl::Buffer seen = gpu.buffer(std::vector<cl_uint>(global.dimensions()));
      kernel.setArg(0, seen);
      std::vector<size_t> suggested(global.dimensions());
      call_extension(gpu, "clGetKernelSuggestedLocalWorkSizeKHR", gpu.queue(), kernel(), cl_uint(global.dimensions()),
                     nullptr, global.get(), suggested.data());
      gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, global);
      for (size_t axis = 0; const cl_uint size : gpu.read<cl_uint>(seen)) {
        expect_answer(text("the suggested size along axis ", axis), suggested[axis], size);
        ++axis;
      }
    });
  }
}

// In three dimensions there are eight shapes of group, and a barrier in a small one must not wait for a whole one.
PROBE({.id = "limits.non-uniform-groups-with-barrier",
       .summary = "The groups that are left over along each of three axes have their own sizes, and pass a barrier",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "The last group along an axis holds the remainder, and is a work-group like any other.",
       .uses = {"clEnqueueNDRangeKernel", "get_local_size", "get_local_linear_id", "barrier"},
       .needs = {with_opencl(2, 0), with_groups_of(24), with_non_uniform_groups},
       .builds_on = {"build.trivial-kernel"}},
      Cases<cl::NDRange>{{"9x3x2", {9, 3, 2}}, {"4x7x2", {4, 7, 2}}, {"10x4x5", {10, 4, 5}}, {"3x2x1", {3, 2, 1}}}) {
  TRIGGER {
    const cl::NDRange group{4, 3, 2};
    const cl::Kernel kernel = shared_kernel(gpu, R"(kernel void k(global uint* lasts) {
  local uint marks[24];
  marks[get_local_linear_id()] = get_global_linear_id() + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  const size_t size = get_local_size(0) * get_local_size(1) * get_local_size(2);
  lasts[get_global_linear_id()] = marks[size - 1];
})",
                                            modern_c_option(gpu));
    skip_unless(total_group_limit(gpu, kernel) >= 24, "the kernel has no groups of 24 items");
    cases.each([&](const cl::NDRange& global) {
      const size_t* whole = global.get();
      const auto last_along = [&](size_t axis, size_t id) {
        return std::min((id / group.get()[axis] + 1) * group.get()[axis], whole[axis]) - 1;
      };
      std::vector<cl_uint> expected(items_of(global));
      for (size_t i = 0; i < expected.size(); ++i) {
        const size_t row = last_along(2, i / whole[0] / whole[1]) * whole[1] + last_along(1, i / whole[0] % whole[1]);
        expected[i] = row * whole[0] + last_along(0, i % whole[0]) + 1;
      }
      expect_values("the mark of the last in the group of item",
                    gpu.run(kernel, std::vector<cl_uint>(expected.size()), global, group), expected);
    });
  }
}

}  // namespace clq
