// Ranges that a launch must refuse, and the empty ones whose outcome depends on the version.
#include <cstdint>
#include <numeric>

#include "launches.hpp"

namespace clq {
namespace {

void expect_refusal(const RawLaunch& launch, const std::vector<cl_int>& codes) {
  expect_code("clEnqueueNDRangeKernel", launch.code, codes);
  expect(!launch.ran, "a refused launch to run nothing", "that the kernel ran");
}

void expect_range_refused(const Gpu& gpu, const cl::Kernel& kernel, const RawRange& range,
                          const std::vector<cl_int>& codes) {
  expect_refusal(launch_raw(gpu, kernel, range), codes);
}

void expect_empty_launch(const Gpu& gpu, const cl::Kernel& kernel, const RawRange& range) {
  const RawLaunch launch = launch_raw(gpu, kernel, range);
  const cl_int due = gpu.version() >= Version{2, 1} ? CL_SUCCESS : CL_INVALID_GLOBAL_WORK_SIZE;
  expect_code("clEnqueueNDRangeKernel", launch.code, {due});
  expect(!launch.ran, "an empty range to run nothing", "that the kernel ran");
}

}  // namespace

// NVIDIA and Rusticl report a low limit for every kernel and then accept larger groups, so a program that works there
// by luck is refused elsewhere.
PROBE({.id = "limits.group-above-kernel-limit",
       .use = Use::invalid,
       .summary = "A group above CL_KERNEL_WORK_GROUP_SIZE, though within the device's limit, is refused",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "More items than the kernel's limit is CL_INVALID_WORK_GROUP_SIZE. OpenCL 1.x named only the device's.",
       .needs = {with_opencl(2, 2)},
       .workaround = "Cut the local size down to CL_KERNEL_WORK_GROUP_SIZE, and do not wait for an error."}) {
  const auto kernel = rangeless_kernel(gpu);
  const size_t group = 2 * total_group_limit(gpu, kernel);
  skip_unless(group <= std::min(gpu.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), item_limits(gpu)[0]),
              "twice the kernel's limit is above the device's too");
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    note(text("launched ", group, " items a group"));
    expect_range_refused(gpu, kernel, {.global = {group}, .local = {group}}, {CL_INVALID_WORK_GROUP_SIZE});
  }
  WORKAROUND {
    const auto tally = tally_kernel(gpu);
    expect_each_item_runs(gpu, tally, group, std::gcd(group, gpu.group_limit(tally)));
  }
}

// Each side is within its own limit, so only a driver that multiplies them sees the mistake.
PROBE({.id = "limits.group-above-device-limit",
       .use = Use::invalid,
       .summary = "A group whose sides multiply to more than CL_DEVICE_MAX_WORK_GROUP_SIZE is refused",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "A group of too many items in all is CL_INVALID_WORK_GROUP_SIZE.",
       .needs = {with_groups_of(2)}}) {
  const auto kernel = rangeless_kernel(gpu);
  const auto limit = gpu.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const size_t width = std::min(limit, item_limits(gpu)[0]);
  const std::vector<size_t> sides{width, limit / width + 1};
  skip_unless(sides[1] <= item_limits(gpu)[1], "the axes' limits allow no such group");
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    expect_range_refused(gpu, kernel, {.dimensions = 2, .global = sides, .local = sides}, {CL_INVALID_WORK_GROUP_SIZE});
  }
}

// Apple's CPU device, with limits of 1024, 1 and 1, refused an 8x8 group with the code for too many items in all, which
// sent clBLAS's users after the wrong limit.
PROBE({.id = "limits.item-size-above-limit",
       .use = Use::invalid,
       .summary = "A group that is too long on one axis is refused with the code for that",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "A side above its axis's limit is CL_INVALID_WORK_ITEM_SIZE. CL_INVALID_WORK_GROUP_SIZE fits only if "
               "the group also has too many items in all.",
       .reports = {"https://github.com/clMathLibraries/clBLAS/issues/25"}}) {
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    Cases cases;
    for (const size_t axis : {0, 1, 2}) {
      std::vector<size_t> sides{1, 1, 1};
      sides[axis] = item_limits(gpu).at(axis) + 1;
      std::vector<cl_int> codes{CL_INVALID_WORK_ITEM_SIZE};
      if (sides[axis] > total_group_limit(gpu, kernel)) codes.push_back(CL_INVALID_WORK_GROUP_SIZE);
      cases.check(text(sides[axis], " items along ", "xyz"[axis]), [&] {
        expect_range_refused(gpu, kernel, {.dimensions = 3, .global = sides, .local = sides}, codes);
      });
    }
    cases.expect_all_held();
  }
}

// A driver that rounds instead runs too few items, or runs some past the end of the buffers.
PROBE({.id = "limits.group-does-not-divide-range",
       .use = Use::invalid,
       .summary = "A local size that does not divide the global size is refused",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "Groups must be uniform unless the program was built for OpenCL C 2.0 or later, and then a remainder "
               "is CL_INVALID_WORK_GROUP_SIZE.",
       .needs = {with_groups_of(2)}}) {
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER { expect_range_refused(gpu, kernel, {.global = {3}, .local = {2}}, {CL_INVALID_WORK_GROUP_SIZE}); }
}

// A local size that was computed and came to zero is the program's bug. Some drivers divide by it, and others hide it
// by choosing a size themselves.
PROBE({.id = "limits.zero-local-size",
       .kind = Kind::portability,
       .use = Use::invalid,
       .required_from = Version{3, 1},
       .summary = "A local size of zero is refused",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "OpenCL 3.1 lists a group of no items under CL_INVALID_WORK_GROUP_SIZE. Earlier versions do not.",
       .symptom = Symptom::crash}) {
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    expect_range_refused(gpu, kernel, {.global = {1}, .local = {0}},
                         {CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE});
  }
}

// Drivers copy the sizes into arrays of three.
PROBE({.id = "limits.invalid-dimension-count",
       .use = Use::invalid,
       .summary = "A launch of no dimensions, or of more than the device has, is refused",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "work_dim runs from 1 to CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, or is CL_INVALID_WORK_DIMENSION."}) {
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    const cl_uint too_many = gpu.info<cl_uint>(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) + 1;
    const std::vector<size_t> ones(too_many, 1);
    Cases cases;
    for (const cl_uint count : {0U, too_many}) {
      cases.check(text(count, " dimensions"), [&] {
        expect_range_refused(gpu, kernel, {.dimensions = count, .global = ones}, {CL_INVALID_WORK_DIMENSION});
      });
    }
    cases.expect_all_held();
  }
}

// Empty inputs make empty ranges. Some Adreno drivers abort the process on one, so llama.cpp skips those launches.
PROBE({.id = "limits.zero-global-size",
       .use = Use::invalid,
       .summary = "A global size of zero runs nothing, with the code that the device's version requires",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "It is CL_INVALID_GLOBAL_WORK_SIZE before OpenCL 2.1, and succeeds from 2.1 on.",
       .reports = {"https://github.com/ggml-org/llama.cpp/pull/27630"},
       .needs = {with_opencl(1, 1)},
       .workaround = "Skip the launch when a size is zero."}) {
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    Cases cases;
    cases.check("0 items", [&] { expect_empty_launch(gpu, kernel, {.global = {0}}); });
    cases.check("1x0 items", [&] { expect_empty_launch(gpu, kernel, {.dimensions = 2, .global = {1, 0}}); });
    cases.expect_all_held();
  }
  WORKAROUND {
    const cl::Buffer runs = gpu.buffer<cl_int>({0});
    for (const size_t items : {1, 0, 1}) {
      if (items > 0) gpu.launch(kernel, items, cl::NullRange, runs);
    }
    expect_values("the runs", gpu.read<cl_int>(runs), {2});
  }
}

// OpenCL 2.1 made this an empty range too, which drivers that came from 1.2 tend to miss.
PROBE({.id = "limits.null-global-size",
       .use = Use::invalid,
       .summary = "A null global size runs nothing, with the code that the device's version requires",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "It is CL_INVALID_GLOBAL_WORK_SIZE before OpenCL 2.1, and succeeds from 2.1 on.",
       .needs = {with_opencl(1, 1)},
       .symptom = Symptom::crash}) {
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER { expect_empty_launch(gpu, kernel, {}); }
}

// A negative offset, cast to size_t, looks like this. Unchecked, the ids wrap round to zero in mid-range.
PROBE({.id = "limits.global-offset-overflow",
       .use = Use::invalid,
       .summary = "An offset that takes the ids past the largest size_t is refused",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "An offset plus a size that the device's size_t cannot hold is CL_INVALID_GLOBAL_OFFSET. A driver that "
               "also lacks the resources for the launch may give that error instead.",
       .needs = {with_opencl(1, 1)}}) {
  skip_unless(gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) <= 8 * sizeof(size_t), "the host's size_t is the narrower");
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    const RawLaunch launch = launch_raw(gpu, kernel, {.offset = {SIZE_MAX}, .global = {2}, .local = {1}});
    required_if(launch.code != CL_OUT_OF_RESOURCES || launch.ran,
                [&] { expect_refusal(launch, {CL_INVALID_GLOBAL_OFFSET}); });
  }
}

}  // namespace clq
