// Whether the work-group sizes that a device and its kernels report can be used.
#include <bit>
#include <numeric>

#include "launches.hpp"

namespace clq {
namespace {

void expect_group_reverses(const Gpu& gpu, const cl::Kernel& reverse, size_t group) {
  std::vector<cl_int> values(group);
  std::iota(values.begin(), values.end(), 1);
  const auto reversed = gpu.run(reverse, values, group, group, cl::Local(group * sizeof(cl_int)));
  expect_values("values", reversed, {values.rbegin(), values.rend()});
}

// A driver that splits a launch has to make each piece count its groups as those of the whole.
void expect_groups_numbered(const Gpu& gpu, size_t axis, cl_uint groups) {
  const auto kernel = shared_kernel(gpu, R"(kernel void k(global uint* out) {
  out += 2 * (get_global_id(0) + get_global_id(1) + get_global_id(2));
  out[0] = get_group_id(0) + get_group_id(1) + get_group_id(2);
  out[1] = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
})");
  std::vector<cl_uint> expected;
  for (cl_uint group = 0; group < groups; ++group) expected.insert(expected.end(), {group, groups});
  expect_values("the groups' ids and counts",
                gpu.run(kernel, std::vector<cl_uint>(expected.size()), line_along(axis, groups), {1, 1, 1}), expected);
}

}  // namespace

// Apple's CPU devices of 2012 allowed one item a group. Programs with a fixed local size could not run there, and the
// limit was wrongly blamed for a run on one core: the groups are still spread over all cores.
PROBE({.id = "limits.work-group-size-above-one",
       .kind = Kind::portability,
       .summary = "A work-group can have more than one item",
       .spec = api_spec("CL_DEVICE_MAX_WORK_GROUP_SIZE"),
       .rule = "The limit may be as low as 1.",
       .uses = {"clEnqueueNDRangeKernel"},
       .reports = {"Ready project list, \"work group size errors\", 2012"},
       .workaround = "Pass a null local size."}) {
  CONTROL { expect_each_item_runs(gpu, tally_kernel(gpu), 64, 1); }
  TRIGGER {
    const auto limit = gpu.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    expect_accepted(limit > 1, "a CL_DEVICE_MAX_WORK_GROUP_SIZE above 1", text(limit));
  }
  WORKAROUND { expect_each_item_runs(gpu, tally_kernel(gpu), 64, cl::NullRange); }
}

// Ready took its local size from this limit. Where that was no power of two it did not divide the grid, and the launch
// gave CL_INVALID_WORK_GROUP_SIZE.
PROBE({.id = "limits.kernel-group-limit-power-of-two",
       .kind = Kind::portability,
       .summary = "CL_KERNEL_WORK_GROUP_SIZE is a power of two, and so divides the usual grids",
       .spec = api_spec("CL_KERNEL_WORK_GROUP_SIZE"),
       .rule = "The limit follows from the kernel's use of resources, and may be any number.",
       .uses = {"clGetKernelWorkGroupInfo"},
       .reports = {"Ready project list, \"work group size errors\", 2012"},
       .workaround = "Pass a null local size."}) {
  const auto kernel = tally_kernel(gpu);
  CONTROL { expect_each_item_runs(gpu, kernel, 64, 1); }
  TRIGGER {
    const size_t limit = total_group_limit(gpu, kernel);
    expect_truthful(std::has_single_bit(limit), "CL_KERNEL_WORK_GROUP_SIZE to be a power of two", text(limit));
  }
  WORKAROUND { expect_each_item_runs(gpu, kernel, {512, 32}, cl::NullRange); }
}

// A Ready user got CL_INVALID_WORK_GROUP_SIZE from a size that the program had taken from the driver's own answer.
PROBE({.id = "limits.kernel-group-limit-launches",
       .summary = "A kernel runs in groups of its own CL_KERNEL_WORK_GROUP_SIZE",
       .spec = api_spec("CL_KERNEL_WORK_GROUP_SIZE"),
       .rule = "The answer is the largest group with which the kernel can be run, and is within the device's limit.",
       .uses = {"clGetKernelWorkGroupInfo", "clEnqueueNDRangeKernel"},
       .reports = {"Ready project list, \"work group size errors\", 2012"},
       .workaround = "Pass a null local size."}) {
  const auto kernel = tally_kernel(gpu);
  const size_t group = gpu.group_limit(kernel);
  CONTROL { expect_each_item_runs(gpu, kernel, 64, 1); }
  TRIGGER {
    const size_t limit = total_group_limit(gpu, kernel);
    const auto ceiling = gpu.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    expect_truthful(limit >= 1 && limit <= ceiling, text("a kernel limit from 1 to ", ceiling), text(limit));
    skip_if_exhausted([&] { expect_each_item_runs(gpu, kernel, 2 * group, group); });
  }
  WORKAROUND { expect_each_item_runs(gpu, kernel, 2 * group, cl::NullRange); }
}

// Programs size their groups from the device's limit. OpenCV's kernels ran out of resources that way on Mali, and
// OpenCV has a variable that lowers the limit; Ready stays below it.
PROBE({.id = "limits.device-group-limit-launches",
       .kind = Kind::portability,
       .summary = "A small kernel runs in groups of CL_DEVICE_MAX_WORK_GROUP_SIZE",
       .spec = api_spec("CL_DEVICE_MAX_WORK_GROUP_SIZE"),
       .rule = "The device's limit is only an upper bound, and a launch within it may run out of resources.",
       .uses = {"clGetDeviceInfo", "clEnqueueNDRangeKernel"},
       .reports = {"https://github.com/opencv/opencv/issues/13108"},
       .workaround = "Start from CL_KERNEL_WORK_GROUP_SIZE, and halve the size until a trial launch succeeds."}) {
  const auto kernel = tally_kernel(gpu);
  // Not a shared control, since that probe has no verdict on the very error that this one is about.
  CONTROL {
    const size_t group = gpu.group_limit(kernel);
    expect_code("the launch that limits.kernel-group-limit-launches asks about",
                code_of([&] { expect_each_item_runs(gpu, kernel, 2 * group, group); }),
                {CL_SUCCESS, CL_OUT_OF_RESOURCES});
  }
  TRIGGER {
    const size_t group = std::min(gpu.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), item_limits(gpu)[0]);
    expect_each_item_runs(gpu, kernel, 2 * group, group);
  }
  WORKAROUND {
    size_t group = gpu.group_limit(kernel);
    const auto run = [&] { expect_each_item_runs(gpu, kernel, 2 * group, group); };
    while (group > 1 && code_of(run) != CL_SUCCESS) group /= 2;
    run();
  }
}

// Along y and z the limits are often lower than along x, and less often tried.
PROBE({.id = "limits.item-size-limits-launch",
       .summary = "A group can be as long on y and on z as CL_DEVICE_MAX_WORK_ITEM_SIZES says",
       .spec = api_spec("CL_DEVICE_MAX_WORK_ITEM_SIZES"),
       .rule = "A local size within each axis's limit and the kernel's own limit is valid.",
       .uses = {"clGetDeviceInfo", "clEnqueueNDRangeKernel"},
       .builds_on = {"limits.kernel-group-limit-launches"},
       .workaround = "Pass a null local size."},
      Cases<size_t>{{"axis=y", 1}, {"axis=z", 2}}) {
  const auto kernel = tally_kernel(gpu);
  const auto longest = [&](size_t axis) { return std::min(item_limits(gpu).at(axis), total_group_limit(gpu, kernel)); };
  const auto run = [&](size_t axis, const cl::NDRange& local) {
    skip_if_exhausted([&] { expect_each_item_runs(gpu, kernel, line_along(axis, 2 * longest(axis)), local); });
  };
  TRIGGER {
    cases.each([&](size_t axis) { run(axis, line_along(axis, longest(axis))); });
  }
  WORKAROUND {
    cases.each([&](size_t axis) { run(axis, cl::NullRange); });
  }
}

// ROCm reported 1024 items on each axis but 256 in a group, and programs that went by the first could not launch.
PROBE({.id = "limits.item-size-limits-within-group-limit",
       .kind = Kind::portability,
       .summary = "No axis's limit is above the limit of a whole group",
       .spec = api_spec("CL_DEVICE_MAX_WORK_ITEM_SIZES"),
       .rule = "Both limits bind, and nothing relates one to the other.",
       .uses = {"clGetDeviceInfo"},
       .reports = {"https://github.com/ROCm/legacy-rocm-build/issues/330"},
       .workaround = "Take the lower of the axis's limit and CL_KERNEL_WORK_GROUP_SIZE."}) {
  const auto group_limit = gpu.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  CONTROL { expect_truthful(!item_limits(gpu).empty(), "a limit for each axis", "none"); }
  TRIGGER {
    const size_t longest = std::ranges::max(item_limits(gpu));
    expect_truthful(longest <= group_limit, text("no axis's limit above the group's ", group_limit), text(longest));
  }
  WORKAROUND {
    const auto kernel = tally_kernel(gpu);
    expect_each_item_runs(gpu, kernel, 2 * gpu.group_limit(kernel), gpu.group_limit(kernel));
  }
}

// Apple's later CPU devices report groups of 1024, but allow one item to any kernel that has a barrier.
PROBE({.id = "limits.groups-with-barrier",
       .kind = Kind::portability,
       .summary = "A kernel with local memory and a barrier runs in groups of several items",
       .spec = api_spec("CL_KERNEL_WORK_GROUP_SIZE"),
       .rule = "Only the kernel's own limit binds, and that may be 1 whatever the device's is.",
       .uses = {"barrier"},
       .reports = {"https://github.com/diku-dk/futhark/issues/1708"},
       .needs = {with_groups_of(8)},
       .workaround = "Size the groups from CL_KERNEL_WORK_GROUP_SIZE, and write kernels that work with 1."}) {
  const auto reverse = [&] { return gpu.kernel(kernel_file("limits/reverse_group.cl")); };
  CONTROL { expect_each_item_runs(gpu, tally_kernel(gpu), 64, 1); }
  TRIGGER { expect_group_reverses(gpu, reverse(), 8); }
  WORKAROUND {
    const auto kernel = reverse();
    expect_group_reverses(gpu, kernel, std::min<size_t>(8, gpu.group_limit(kernel)));
  }
}

// PoCL keeps the private memory of a whole group on one thread's stack, and does not lower the kernel's limit to fit.
// Risky because a GPU may reserve the table for every item that it could ever have in flight.
PROBE({.id = "limits.private-memory-at-group-limit",
       .summary = "A kernel with 4 KiB of private memory runs in groups of its CL_KERNEL_WORK_GROUP_SIZE",
       .spec = api_spec("CL_KERNEL_WORK_GROUP_SIZE"),
       .rule = "The limit takes the kernel's resources into account. A launch within it runs, or gives an error code.",
       .uses = {"clGetKernelWorkGroupInfo", "clEnqueueNDRangeKernel"},
       .reports = {"https://github.com/pocl/pocl/issues/1525"},
       .builds_on = {"limits.kernel-group-limit-launches"},
       .symptom = Symptom::crash,
       .workaround = "Use groups of at most 64 items for kernels with large private arrays.",
       .risky = true}) {
  const auto kernel = shared_kernel(gpu, kernel_file("limits/private_table.cl"));
  const auto run = [&](size_t group) {
    std::vector<cl_int> seeds(group);
    std::iota(seeds.begin(), seeds.end(), 0);
    std::vector<cl_int> expected;
    expected.reserve(group);
    for (const cl_int seed : seeds) expected.push_back(seed + (seed * 7 & 1023));
    skip_if_exhausted([&] { expect_values("values", gpu.run(kernel, seeds, group, group), expected); });
  };
  CONTROL { run(1); }
  TRIGGER { run(gpu.group_limit(kernel)); }
  WORKAROUND { run(std::min<size_t>(64, gpu.group_limit(kernel))); }
}

// A null local size is the usual workaround for all of the above, so it has to hold for ranges with no handy divisor.
PROBE({.id = "limits.null-local-size",
       .summary = "With a null local size, every item of a range with prime sides runs once",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "Given no local size, the driver finds one that suits the range and the kernel.",
       .uses = {"clEnqueueNDRangeKernel"},
       .workaround = "Pass a local size that divides the range; 1 always does."},
      Cases<cl::NDRange>{{"global=8209", cl::NDRange(8209)},
                         {"global=67x5", cl::NDRange(67, 5)},
                         {"global=3x7x131", cl::NDRange(3, 7, 131)}}) {
  const auto kernel = tally_kernel(gpu);
  CONTROL { expect_each_item_runs(gpu, kernel, 64, 1); }
  TRIGGER {
    cases.each([&](const cl::NDRange& global) { expect_each_item_runs(gpu, kernel, global, cl::NullRange); });
  }
  WORKAROUND {
    cases.each([&](const cl::NDRange& global) {
      cl::NDRange one_item = global;
      std::fill_n(one_item.get(), one_item.dimensions(), 1);
      expect_each_item_runs(gpu, kernel, global, one_item);
    });
  }
}

// Many GPUs count groups in 16 bits on some axes, and the driver has to split such a launch. CLBlast's tuner failed on
// Mesa from 65536 groups on.
PROBE({.id = "limits.many-work-groups",
       .summary = "A launch can have more than 65535 groups along each axis",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "Only the device's size_t limits a global size. The number of groups has no limit.",
       .uses = {"clEnqueueNDRangeKernel"},
       .reports = {"https://github.com/CNugteren/CLBlast/issues/387"},
       .workaround = "Fold the range into several axes, each of at most 65535 groups."},
      each_axis()) {
  constexpr size_t groups = 66000;
  const auto kernel = tally_kernel(gpu);
  CONTROL { expect_each_item_runs(gpu, kernel, 64, 1); }
  TRIGGER {
    cases.each([&](size_t axis) { skip_if_exhausted([&] { expect_groups_numbered(gpu, axis, groups); }); });
  }
  WORKAROUND { expect_each_item_runs(gpu, kernel, {groups / 2, 2}, {1, 1}); }
}

// PyOpenCL's reductions once took an AMD wavefront's width for granted, and now size their groups from this answer.
PROBE({.id = "limits.preferred-group-multiple",
       .kind = Kind::portability,
       .summary = "A kernel runs in groups of its CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE",
       .spec = api_spec("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"),
       .rule = "The answer is a hint about speed, and nothing keeps it within the kernel's limit.",
       .uses = {"clGetKernelWorkGroupInfo"},
       .needs = {with_opencl(1, 1)},
       .workaround = "Keep the multiple between 1 and CL_KERNEL_WORK_GROUP_SIZE."}) {
  const auto kernel = tally_kernel(gpu);
  const size_t multiple = kernel.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(gpu.device);
  const size_t limit = gpu.group_limit(kernel);
  const size_t group = std::clamp<size_t>(multiple, 1, limit);
  CONTROL { expect_each_item_runs(gpu, kernel, 64, 1); }
  TRIGGER {
    expect_truthful(multiple == group, text("a multiple from 1 to the kernel's limit of ", limit), text(multiple));
    expect_each_item_runs(gpu, kernel, 2 * multiple, multiple);
  }
  WORKAROUND { expect_each_item_runs(gpu, kernel, 2 * group, group); }
}

}  // namespace clq
