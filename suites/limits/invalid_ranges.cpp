// Ranges that a launch must refuse, and the empty ones whose outcome depends on the version.
#include <cstdint>
#include <numeric>

#include "inputs.hpp"
#include "launches.hpp"

namespace clq {
namespace {

void expect_range_refused(const Gpu& gpu, cl::Kernel rangeless, const RawRange& range,
                          const std::vector<cl_int>& codes) {
  const cl::Buffer runs = gpu.buffer<cl_int>({0});
  rangeless.setArg(0, runs);
  expect_refused(gpu, codes, [&] { return enqueue_raw(gpu, rangeless, range); });
  const std::vector<cl_int> counted = gpu.read<cl_int>(runs);
  const cl_int none = 0;
  const Checking checking({"the count of runs", number_type<cl_int>(), counted.data(), &none});
  expect(counted[0] == none, "a refused launch to run nothing", "that the kernel ran");
}

enum class EmptyRangeRule { refused, accepted };

// An empty range is an invalid call before OpenCL 2.1, and a valid one from then on.
Cases<EmptyRangeRule> empty_range_rules() {
  return {{"before=2.1", EmptyRangeRule::refused}, {"since=2.1", EmptyRangeRule::accepted, Use::valid}};
}

void expect_empty_launch(const Gpu& gpu, const cl::Kernel& kernel, const RawRange& range, EmptyRangeRule rule) {
  if (rule == EmptyRangeRule::refused) {
    skip_unless(gpu.version() < Version{2, 1}, "the device has OpenCL 2.1 or later");
    return expect_range_refused(gpu, kernel, range, {CL_INVALID_GLOBAL_WORK_SIZE});
  }
  with_opencl(2, 1)(gpu);
  const RawLaunch launch = launch_raw(gpu, kernel, range);
  expect_success("clEnqueueNDRangeKernel", launch.code);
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
       .uses = {"clEnqueueNDRangeKernel", "clGetKernelWorkGroupInfo"},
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
       .uses = {"clEnqueueNDRangeKernel"},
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
       .uses = {"clEnqueueNDRangeKernel"},
       .reports = {"https://github.com/clMathLibraries/clBLAS/issues/25"}},
      each_axis()) {
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    cases.each([&](size_t axis) {
      std::vector<size_t> sides{1, 1, 1};
      sides[axis] = item_limits(gpu).at(axis) + 1;
      std::vector<cl_int> codes{CL_INVALID_WORK_ITEM_SIZE};
      if (sides[axis] > total_group_limit(gpu, kernel)) codes.push_back(CL_INVALID_WORK_GROUP_SIZE);
      expect_range_refused(gpu, kernel, {.dimensions = 3, .global = sides, .local = sides}, codes);
    });
  }
}

// A driver that rounds instead runs too few items, or runs some past the end of the buffers.
PROBE({.id = "limits.group-does-not-divide-range",
       .use = Use::invalid,
       .summary = "A local size that does not divide the global size, along any axis, is refused",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "Groups must be uniform unless the program was built for OpenCL C 2.0 or later, and then a remainder "
               "is CL_INVALID_WORK_GROUP_SIZE.",
       .uses = {"clEnqueueNDRangeKernel"},
       .needs = {with_groups_of(2)}}) {
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    for (cl_uint axis = 0; axis < 3 && item_limits(gpu)[axis] > 1; ++axis) {
      RawRange range{.dimensions = axis + 1, .global = {1, 1, 1}, .local = {1, 1, 1}};
      range.global[axis] = 3;
      range.local[axis] = 2;
      for_input(text("axis ", axis), [&] { expect_range_refused(gpu, kernel, range, {CL_INVALID_WORK_GROUP_SIZE}); });
    }
  }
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
       .uses = {"clEnqueueNDRangeKernel"},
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
       .rule = "work_dim runs from 1 to CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, or is CL_INVALID_WORK_DIMENSION.",
       .uses = {"clEnqueueNDRangeKernel"}}) {
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    const cl_uint too_many = gpu.info<cl_uint>(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) + 1;
    const std::vector<size_t> ones(too_many, 1);
    const auto refuses = [&](cl_uint count) {
      expect_range_refused(gpu, kernel, {.dimensions = count, .global = ones}, {CL_INVALID_WORK_DIMENSION});
    };
    cases.check<"dimensions=0">([&] { refuses(0); });
    cases.check<"dimensions=max+1">([&] { refuses(too_many); });
  }
}

// Empty inputs make empty ranges. Some Adreno drivers abort the process on one, so llama.cpp skips those launches.
PROBE({.id = "limits.zero-global-size",
       .use = Use::invalid,
       .summary = "A global size of zero runs nothing, with the code that the device's version requires",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "It is CL_INVALID_GLOBAL_WORK_SIZE before OpenCL 2.1, and succeeds from 2.1 on.",
       .uses = {"clEnqueueNDRangeKernel"},
       .reports = {"https://github.com/ggml-org/llama.cpp/pull/27630"},
       .needs = {with_opencl(1, 1)},
       .workaround = "Skip the launch when a size is zero."},
      combined(Cases<RawRange>{{"global=0", {.global = {0}}}, {"global=1x0", {.dimensions = 2, .global = {1, 0}}}},
               empty_range_rules())) {
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    cases.each([&](const RawRange& range, EmptyRangeRule rule) { expect_empty_launch(gpu, kernel, range, rule); });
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
       .uses = {"clEnqueueNDRangeKernel"},
       .needs = {with_opencl(1, 1)},
       .symptom = Symptom::crash},
      empty_range_rules()) {
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    cases.each([&](EmptyRangeRule rule) { expect_empty_launch(gpu, kernel, {}, rule); });
  }
}

// A negative offset, cast to size_t, looks like this. Unchecked, the ids wrap round to zero in mid-range.
PROBE({.id = "limits.global-offset-overflow",
       .use = Use::invalid,
       .summary = "An offset that takes the ids past the largest size_t is refused",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "An offset plus a size that the device's size_t cannot hold is CL_INVALID_GLOBAL_OFFSET. A driver that "
               "also lacks the resources for the launch may give that error instead.",
       .uses = {"clEnqueueNDRangeKernel"},
       .needs = {with_opencl(1, 1)}}) {
  skip_unless(gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) <= 8 * sizeof(size_t), "the host's size_t is the narrower");
  const auto kernel = rangeless_kernel(gpu);
  CONTROL { expect_raw_launch_runs(gpu, kernel); }
  TRIGGER {
    const RawLaunch launch = launch_raw(gpu, kernel, {.offset = {SIZE_MAX}, .global = {2}, .local = {1}});
    required_if(launch.code != CL_OUT_OF_RESOURCES || launch.ran, [&] {
      expect_code("clEnqueueNDRangeKernel", launch.code, {CL_INVALID_GLOBAL_OFFSET});
      expect(!launch.ran, "a refused launch to run nothing", "that the kernel ran");
    });
  }
}

}  // namespace clq
