// What the work-item functions tell a kernel about its place in the range.
#include <array>
#include <bit>

#include "launches.hpp"

namespace clq {
namespace {

// The axes that a launch does not use hold the values that the functions must then give.
struct Grid {
  cl_uint dimensions = 3;
  cl_uint4 size{{12, 10, 4}}, group{{3, 2, 2}}, offset{};
};

const Grid line_grid{.dimensions = 1, .size = {{6, 1, 1}}, .group = {{3, 1, 1}}};

cl::NDRange range_of(const cl_uint4& sides, cl_uint dimensions) {
  return dimensions == 1 ? cl::NDRange(sides.s[0]) : cl::NDRange(sides.s[0], sides.s[1], sides.s[2]);
}

void expect_ids(const Gpu& gpu, Grid grid, const std::string& options, cl_uint first_axis = 0) {
  auto kernel = shared_kernel(gpu, kernel_file("limits/work_items.cl"), options);
  if (gpu.group_limit(kernel) < 12 || std::ranges::min(item_limits(gpu)) < 3) grid.group = {{1, 1, 1}};
  const auto &size = grid.size.s, &group = grid.group.s, &offset = grid.offset.s;
  const cl_uint items = size[0] * size[1] * size[2];
  const cl::Buffer out = gpu.buffer(std::vector<cl_uint>(22 * items, ~0U));
  kernel.setArg(0, out), kernel.setArg(1, grid.size), kernel.setArg(2, grid.offset), kernel.setArg(3, first_axis);
  gpu.queue.enqueueNDRangeKernel(kernel, offset[0] ? range_of(grid.offset, grid.dimensions) : cl::NullRange,
                                 range_of(grid.size, grid.dimensions), range_of(grid.group, grid.dimensions));
  const auto answers = gpu.read<cl_uint>(out);

  Cases cases;
  cases.check("get_work_dim()", [&] { expect_equal("the answer", answers[0], grid.dimensions); });
  const std::array names{"global_id", "global_size", "local_id",     "local_size",
                         "group_id",  "num_groups",  "global_offset"};
  for (cl_uint slot = 0; slot < 21; ++slot) {
    const cl_uint axis = first_axis + slot / 7;
    cases.check(text("get_", names[slot % 7], "(", axis, ")"), [&] {
      for (cl_uint item = 0; item < items; ++item) {
        std::array<cl_uint, 7> due{0, 1, 0, 1, 0, 1, 0};
        if (axis < 3) {
          const cl_uint at = std::array{item, item / size[0], item / size[0] / size[1]}[axis] % size[axis];
          const cl_uint width = group[axis];
          due = {at + offset[axis], size[axis], at % width, width, at / width, size[axis] / width, offset[axis]};
        }
        expect_equal(text("item ", item, "'s answer"), answers[22 * item + 1 + slot], due[slot % 7]);
      }
    });
  }
  cases.expect_all_held();
}

}  // namespace

// No two axes have the same figures and no size is a power of two, so a swap or a shift for a division shows.
PROBE({.id = "limits.work-item-functions",
       .summary = "Every item of a three-dimensional range is told its ids and sizes",
       .spec = c_spec("work-item-functions"),
       .rule = "The functions give the launch's sizes, and the item's place in the range and in its group.",
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER { expect_ids(gpu, {}, "-DFIRST_AXIS=0"); }
}

// Drivers replace these calls by fields of the launch, which is simplest when the axis is a constant.
PROBE({.id = "limits.work-item-axis-at-run-time",
       .summary = "The work-item functions take an axis that is known only at run time",
       .spec = c_spec("work-item-functions"),
       .rule = "The axis is an ordinary uint argument.",
       .builds_on = {"limits.work-item-functions"},
       .workaround = "Call them with constant axes, and choose among the answers."}) {
  TRIGGER { expect_ids(gpu, {}, "-DFIRST_AXIS=chosen"); }
  WORKAROUND { expect_ids(gpu, {}, "-DFIRST_AXIS=0"); }
}

// One kernel often serves ranges of any rank by multiplying all three sizes.
PROBE({.id = "limits.work-item-unused-axes",
       .summary = "In a one-dimensional launch, y and z have sizes of 1 and ids of 0",
       .spec = c_spec("work-item-functions"),
       .rule = "From get_work_dim() on, sizes and counts are 1, and ids and offsets are 0.",
       .builds_on = {"limits.work-item-functions"},
       .workaround = "Compare the axis with get_work_dim() first."}) {
  TRIGGER { expect_ids(gpu, line_grid, "-DFIRST_AXIS=0"); }
  WORKAROUND { expect_ids(gpu, line_grid, "-DFIRST_AXIS=0 -DGUARDED"); }
}

// PoCL 3.1 gives a size of 0 there, and Rusticl answers for another axis.
PROBE({.id = "limits.work-item-axis-out-of-range",
       .summary = "Past the third axis, sizes are 1 and ids are 0",
       .spec = c_spec("work-item-functions"),
       .rule = "For every axis from get_work_dim() on, sizes and counts are 1, and ids and offsets are 0.",
       .builds_on = {"limits.work-item-functions"},
       .workaround = "Compare the axis with get_work_dim() first."}) {
  TRIGGER {
    expect_ids(gpu, {}, "-DFIRST_AXIS=3", 3);
    expect_ids(gpu, {}, "-DFIRST_AXIS=chosen", 3);
  }
  WORKAROUND { expect_ids(gpu, {}, "-DFIRST_AXIS=chosen -DGUARDED", 3); }
}

// Most GPUs have no offset in hardware, so the driver adds it. The offsets here are no multiples of the group's size.
PROBE({.id = "limits.global-offsets",
       .summary = "A global offset moves the global ids, and leaves the local and group ids alone",
       .spec = c_spec("work-item-functions"),
       .rule = "Global ids start at the offset, which get_global_offset gives. Group ids still start at 0.",
       .needs = {with_opencl(1, 1)},
       .builds_on = {"limits.work-item-functions"}}) {
  TRIGGER { expect_ids(gpu, {.offset = {{100, 7, 70001}}}, "-DFIRST_AXIS=0"); }
}

// Ids are size_t, but GPUs count in 32 bits and compilers like to assume that an id fits an int. NVIDIA
// extends the sign of a 32-bit offset, and Clover cuts the offset to 32 bits.
PROBE({.id = "limits.ids-above-2-31",
       .summary = "Global ids that an offset takes past 2^31, and on a 64-bit device past 2^32, keep all their bits",
       .spec = c_spec("work-item-functions"),
       .rule = "An id is a size_t, and any offset is valid if that type holds the offset plus the size.",
       .needs = {with_opencl(1, 1), with_full_profile},
       .builds_on = {"limits.global-offsets"},
       .workaround = "Launch without an offset, and add a ulong argument to the id."}) {
  auto kernel = shared_kernel(
      gpu, "kernel void k(global ulong* ids, ulong base) { ids[get_group_id(0) % 2] = base + get_global_id(0); }");
  const auto expect_ids_from = [&](cl_ulong first, bool by_offset) {
    const cl::Buffer ids = gpu.buffer<cl_ulong>({0, 0});
    kernel.setArg(0, ids), kernel.setArg(1, by_offset ? 0 : first);
    gpu.queue.enqueueNDRangeKernel(kernel, by_offset ? cl::NDRange(first) : cl::NullRange, 2, 1);
    expect_values("ids", gpu.read<cl_ulong>(ids), {first, first + 1});
  };
  const auto expect_high_ids = [&](bool by_offset) {
    Cases cases;
    for (const cl_uint bits : {31, 32, 40}) {
      if (bits >= std::min<cl_uint>(gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS), 8 * sizeof(size_t))) continue;
      cases.check(text("across 2^", bits), [&] { expect_ids_from((cl_ulong{1} << bits) - 1, by_offset); });
    }
    cases.expect_all_held();
  };
  CONTROL { expect_ids_from(1 << 20, true); }
  TRIGGER { expect_high_ids(true); }
  WORKAROUND { expect_high_ids(/*by_offset=*/false); }
}

// Asked only of a device that can hold a byte for each item, which is when programs meet such ranges. Intel's CPU
// runtime reports success, and no item has the last id.
PROBE({.id = "limits.range-above-2-32",
       .summary = "A launch of more than 2^32 items reaches its last item",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "A global size may be anything that the device's size_t holds.",
       .needs = {with_full_profile, with_groups_of(64)},
       .workaround = "Split the range into launches of at most 2^30 items, and add a ulong argument to the id.",
       .risky = true}) {
  constexpr cl_ulong items = (cl_ulong{1} << 32) + 4096;
  skip_unless(sizeof(size_t) == 8 && gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) >= items,
              "the device has no buffers of more than 2^32 bytes");
  const auto kernel = shared_kernel(
      gpu,
      "kernel void k(global ulong* seen, ulong base, ulong last) { if (base + get_global_id(0) == last) *seen = last; "
      "}");
  const auto expect_last_reached = [&](cl_ulong total, cl_ulong piece) {
    const cl::Buffer seen = gpu.buffer<cl_ulong>({0});
    for (cl_ulong base = 0; base < total; base += piece) {
      gpu.launch(kernel, std::min(piece, total - base), std::bit_floor(std::min<size_t>(4096, gpu.group_limit(kernel))),
                 seen, base, total - 1);
    }
    expect_values("the last id", gpu.read<cl_ulong>(seen), {total - 1});
  };
  CONTROL { expect_last_reached(1 << 20, 1 << 20); }
  TRIGGER {
    skip_if_exhausted([&] { expect_last_reached(items, items); });
  }
  WORKAROUND { expect_last_reached(items, 1 << 30); }
}

// The global one has to take the offset off again, which the formula's short form forgets.
PROBE({.id = "limits.linear-ids",
       .summary = "get_global_linear_id and get_local_linear_id count along x, then y, then z",
       .spec = c_spec("work-item-functions"),
       .rule = "Both number the items row by row from 0, and the global one leaves the offset out.",
       .needs = {with_opencl(2, 0), with_groups_of(6)},
       .builds_on = {"limits.global-offsets"},
       .workaround = "Compute them from the ids, the offsets and the sizes."}) {
  const auto expect_linear_ids = [&](const std::string& options) {
    auto kernel = shared_kernel(gpu, kernel_file("limits/linear_ids.cl"), language_after_1_2(gpu) + options);
    skip_unless(gpu.group_limit(kernel) >= 6 && item_limits(gpu)[2] >= 3, "the kernel has no groups of 2x1x3");
    const cl::Buffer out = gpu.buffer(std::vector<cl_uint>(2 * 4 * 5 * 6));
    kernel.setArg(0, out);
    gpu.queue.enqueueNDRangeKernel(kernel, {9, 8, 7}, {4, 5, 6}, {2, 1, 3});
    std::vector<cl_uint> due;
    for (cl_uint item = 0; item < 4 * 5 * 6; ++item) due.insert(due.end(), {item, item / 20 % 3 * 2 + item % 2});
    expect_values("the global and local ids", gpu.read<cl_uint>(out), due);
  };
  TRIGGER { expect_linear_ids(""); }
  WORKAROUND { expect_linear_ids(" -DBY_HAND"); }
}

// The last group is the short one, and only get_enqueued_local_size still gives the size that was asked for.
PROBE({.id = "limits.non-uniform-groups",
       .summary = "A device that claims non-uniform groups runs 10 items in groups of 4, 4 and 2",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "In a program built for OpenCL C 2.0 or later, the items that are left over form a smaller group.",
       .needs = {with_opencl(2, 0), with_groups_of(4)},
       .workaround = "Round the global size up, and have the extra items return."}) {
  skip_unless(gpu.version().major == 2 || gpu.info<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT),
              "the device does not claim non-uniform work-groups");
  const auto kernel = shared_kernel(
      gpu,
      "kernel void k(global int* out, int count) { if (get_global_id(0) < count)"
      "  out[get_global_id(0)] = 100 * get_group_id(0) + 10 * get_enqueued_local_size(0) + get_local_size(0); }",
      language_after_1_2(gpu));
  skip_unless(gpu.group_limit(kernel) >= 4, "the kernel has no groups of 4 items");
  const auto run = [&](size_t global, cl_int count) {
    return gpu.run(kernel, std::vector<cl_int>(count), global, 4, count);
  };
  CONTROL { expect_values("out", run(4, 4), {44, 44, 44, 44}); }
  TRIGGER { expect_values("out", run(10, 10), {44, 44, 44, 44, 144, 144, 144, 144, 242, 242}); }
  WORKAROUND { expect_values("out", run(12, 10), {44, 44, 44, 44, 144, 144, 144, 144, 244, 244}); }
}

}  // namespace clq
