// What the work-item functions tell a kernel about its place in the range.
#include <array>
#include <bit>

#include "inputs.hpp"
#include "launches.hpp"

namespace clq {
namespace {

// The axes that a launch does not use hold the values that the functions must then give.
struct Grid {
  cl_uint dimensions = 3;
  cl_uint4 size{{12, 10, 6}};
  cl_uint4 group{{3, 5, 2}};
  cl_uint4 offset{};
};

Grid line_grid(cl_uint offset = 0) {
  return {.dimensions = 1, .size = {{6, 1, 1}}, .group = {{3, 1, 1}}, .offset = {{offset}}};
}

Grid plane_grid(cl_uint y_offset = 0) {
  return {.dimensions = 2, .size = {{6, 10, 1}}, .group = {{3, 2, 1}}, .offset = {{0, y_offset}}};
}

cl::NDRange range_of(const cl_uint4& sides, cl_uint dimensions) {
  if (dimensions == 1) return {sides.s[0]};
  if (dimensions == 2) return {sides.s[0], sides.s[1]};
  return {sides.s[0], sides.s[1], sides.s[2]};
}

// In the order in which work_items.cl records them: the first once, and the others for each of three axes.
enum class ItemFunction { work_dim, global_id, global_size, local_id, local_size, group_id, num_groups, global_offset };

constexpr cl_uint functions_per_axis = 7;
constexpr cl_uint answers_per_item = 1 + 3 * functions_per_axis;

struct ItemCall {
  ItemFunction function;
  cl_uint axis = 0;
};

Cases<ItemCall> item_calls(cl_uint first_axis = 0) {
  const Cases<ItemFunction> functions{
      {"get_global_id", ItemFunction::global_id},        {"get_global_size", ItemFunction::global_size},
      {"get_local_id", ItemFunction::local_id},          {"get_local_size", ItemFunction::local_size},
      {"get_group_id", ItemFunction::group_id},          {"get_num_groups", ItemFunction::num_groups},
      {"get_global_offset", ItemFunction::global_offset}};
  Cases<ItemCall> calls{{"get_work_dim", {ItemFunction::work_dim}}};
  for (cl_uint axis = first_axis; axis < first_axis + 3; ++axis) {
    for (const auto& function : functions) calls.push_back({text(function.id, ";axis=", axis), {function.param, axis}});
  }
  return calls;
}

cl_uint due_answer(const Grid& grid, const ItemCall& call, cl_uint item) {
  cl_uint size = 1;
  cl_uint group = 1;
  cl_uint offset = 0;
  cl_uint place = 0;
  if (call.axis < 3) {
    size = grid.size.s[call.axis];
    group = grid.group.s[call.axis];
    offset = grid.offset.s[call.axis];
    const std::array<cl_uint, 3> strides{1, grid.size.s[0], grid.size.s[0] * grid.size.s[1]};
    place = item / strides[call.axis] % size;
  }
  switch (call.function) {
    case ItemFunction::work_dim:
      return grid.dimensions;
    case ItemFunction::global_id:
      return place + offset;
    case ItemFunction::global_size:
      return size;
    case ItemFunction::local_id:
      return place % group;
    case ItemFunction::local_size:
      return group;
    case ItemFunction::group_id:
      return place / group;
    case ItemFunction::num_groups:
      return size / group;
    case ItemFunction::global_offset:
      return offset;
  }
  return 0;
}

struct ItemAnswers {
  Grid grid;  // As it was launched.
  std::vector<cl_uint> values;
};

ItemAnswers record_answers(const Gpu& gpu, Grid grid, const std::string& options, cl_uint first_axis = 0) {
  auto kernel = shared_kernel(gpu, kernel_file("limits/work_items.cl"), options);
  constexpr size_t largest_group = 30;
  constexpr size_t longest_side = 5;
  if (gpu.group_limit(kernel) < largest_group || std::ranges::min(item_limits(gpu)) < longest_side) {
    grid.group = {{1, 1, 1}};
  }
  const size_t items = size_t{grid.size.s[0]} * grid.size.s[1] * grid.size.s[2];
  const cl::Buffer out = gpu.buffer(std::vector<cl_uint>(answers_per_item * items, ~0U));
  kernel.setArg(0, out);
  kernel.setArg(1, grid.size);
  kernel.setArg(2, grid.offset);
  kernel.setArg(3, first_axis);
  const bool has_offset = grid.offset.s[0] + grid.offset.s[1] + grid.offset.s[2] > 0;
  const cl::NDRange offset = has_offset ? range_of(grid.offset, grid.dimensions) : cl::NullRange;
  gpu.queue.enqueueNDRangeKernel(kernel, offset, range_of(grid.size, grid.dimensions),
                                 range_of(grid.group, grid.dimensions));
  return {grid, gpu.read<cl_uint>(out)};
}

void expect_call_answered(const ItemAnswers& answers, const ItemCall& call) {
  const cl_uint slot = call.axis % 3 * functions_per_axis + static_cast<cl_uint>(call.function);
  for (cl_uint item = 0; item < answers.values.size() / answers_per_item; ++item) {
    expect_equal(text("item ", item, "'s answer"), answers.values[answers_per_item * item + slot],
                 due_answer(answers.grid, call, item));
  }
}

void expect_ids(const Gpu& gpu, const CaseTable<ItemCall>& calls, const std::vector<Grid>& grids,
                const std::string& options) {
  std::vector<ItemAnswers> launches;
  launches.reserve(grids.size());
  for (const Grid& grid : grids) launches.push_back(record_answers(gpu, grid, options));
  calls.each([&](const ItemCall& call) {
    for (const ItemAnswers& answers : launches) {
      for_input(text("a range of ", answers.grid.dimensions, " dimensions"),
                [&] { expect_call_answered(answers, call); });
    }
  });
}

// The calls are no cases here, since some compilers fail on the whole kernel and would do so again for each call.
void expect_ids_past_third_axis(const Gpu& gpu, const std::string& options) {
  constexpr cl_uint first_axis = 3;
  const ItemAnswers answers = record_answers(gpu, {}, options, first_axis);
  std::string wrong;
  for (const auto& call : item_calls(first_axis)) {
    try {
      expect_call_answered(answers, call.param);
    } catch (const Mismatch& mismatch) {
      if (recorder) throw;  // A recorded program shows one wrong answer.
      wrong += text(wrong.empty() ? "" : ", ", mismatch.observed, " from ", call.id);
    }
  }
  expect(wrong.empty(), "sizes and counts of 1, and ids and offsets of 0", wrong);
}

}  // namespace

// No two axes have the same size, group or count of groups, so a swap shows, as does a shift for a division.
PROBE({.id = "limits.work-item-functions",
       .summary = "Every item of a three-dimensional range is told its ids and sizes",
       .spec = c_spec("work-item-functions"),
       .rule = "The functions give the launch's sizes, and the item's place in the range and in its group.",
       .uses = {"get_work_dim", "get_global_id", "get_global_size", "get_local_id", "get_local_size", "get_group_id",
                "get_num_groups", "get_global_offset"},
       .builds_on = {"build.trivial-kernel"}},
      item_calls()) {
  TRIGGER { expect_ids(gpu, cases, {Grid{}}, "-DFIRST_AXIS=0"); }
}

// Drivers replace these calls by fields of the launch, which is simplest when the axis is a constant.
PROBE({.id = "limits.work-item-axis-at-run-time",
       .summary = "The work-item functions take an axis that is known only at run time",
       .spec = c_spec("work-item-functions"),
       .rule = "The axis is an ordinary uint argument.",
       .uses = {"get_global_id", "get_global_size", "get_local_id", "get_local_size", "get_group_id", "get_num_groups",
                "get_global_offset"},
       .builds_on = {"limits.work-item-functions"},
       .workaround = "Call them with constant axes, and choose among the answers."},
      item_calls()) {
  TRIGGER { expect_ids(gpu, cases, {Grid{}}, "-DFIRST_AXIS=chosen"); }
  WORKAROUND { expect_ids(gpu, cases, {Grid{}}, "-DFIRST_AXIS=0"); }
}

// One kernel often serves ranges of any rank by multiplying all three sizes.
PROBE({.id = "limits.work-item-unused-axes",
       .summary = "In a launch of one or two dimensions, the other axes have sizes of 1 and ids of 0",
       .spec = c_spec("work-item-functions"),
       .rule = "From get_work_dim() on, sizes and counts are 1, and ids and offsets are 0.",
       .uses = {"get_global_id", "get_global_size", "get_local_id", "get_local_size", "get_group_id", "get_num_groups",
                "get_global_offset"},
       .builds_on = {"limits.work-item-functions"},
       .workaround = "Compare the axis with get_work_dim() first."},
      item_calls()) {
  TRIGGER { expect_ids(gpu, cases, {line_grid(), plane_grid()}, "-DFIRST_AXIS=0"); }
  WORKAROUND { expect_ids(gpu, cases, {line_grid(), plane_grid()}, "-DFIRST_AXIS=0 -DGUARDED"); }
}

// PoCL 3.1 gives a size of 0 there, and Rusticl answers for another axis.
PROBE({.id = "limits.work-item-axis-out-of-range",
       .summary = "Past the third axis, sizes are 1 and ids are 0",
       .spec = c_spec("work-item-functions"),
       .rule = "For every axis from get_work_dim() on, sizes and counts are 1, and ids and offsets are 0.",
       .uses = {"get_global_id", "get_global_size", "get_local_id", "get_local_size", "get_group_id", "get_num_groups",
                "get_global_offset"},
       .builds_on = {"limits.work-item-functions"},
       .workaround = "Compare the axis with get_work_dim() first."},
      Cases<std::string>{{"axis=constant", "-DFIRST_AXIS=3"}, {"axis=variable", "-DFIRST_AXIS=chosen"}}) {
  TRIGGER {
    cases.each([&](const std::string& options) { expect_ids_past_third_axis(gpu, options); });
  }
  WORKAROUND { expect_ids_past_third_axis(gpu, "-DFIRST_AXIS=chosen -DGUARDED"); }
}

// Most GPUs have no offset in hardware, so the driver adds it. The offsets here are no multiples of the group's size,
// and one launch has none along x.
PROBE({.id = "limits.global-offsets",
       .summary = "A global offset moves the global ids, and leaves the local and group ids alone",
       .spec = c_spec("work-item-functions"),
       .rule = "Global ids start at the offset, which get_global_offset gives. Group ids still start at 0.",
       .uses = {"clEnqueueNDRangeKernel", "get_global_offset"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"limits.work-item-functions"}},
      item_calls()) {
  TRIGGER {
    expect_ids(gpu, cases, {Grid{.offset = {{100, 7, 70001}}}, line_grid(65537), plane_grid(5)}, "-DFIRST_AXIS=0");
  }
}

// Ids are size_t, but GPUs count in 32 bits and compilers like to assume that an id fits an int. NVIDIA
// extends the sign of a 32-bit offset, and Clover cuts the offset to 32 bits.
PROBE({.id = "limits.ids-above-2-31",
       .summary = "Global ids that an offset takes past 2^31, and on a 64-bit device past 2^32, keep all their bits",
       .spec = c_spec("work-item-functions"),
       .rule = "An id is a size_t, and any offset is valid if that type holds the offset plus the size.",
       .uses = {"clEnqueueNDRangeKernel", "get_global_id"},
       .needs = {with_opencl(1, 1), with_full_profile},
       .builds_on = {"limits.global-offsets"},
       .workaround = "Launch without an offset, and add a ulong argument to the id."},
      Cases<cl_uint>{{"across=2^31", 31}, {"across=2^32", 32}, {"across=2^40", 40}}) {
  auto kernel = shared_kernel(
      gpu, "kernel void k(global ulong* ids, ulong base) { ids[get_group_id(0) % 2] = base + get_global_id(0); }");
  const auto expect_ids_from = [&](cl_ulong first, const cl::NDRange& offset, cl_ulong base) {
    const cl::Buffer ids = gpu.buffer<cl_ulong>({0, 0});
    kernel.setArg(0, ids);
    kernel.setArg(1, base);
    gpu.queue.enqueueNDRangeKernel(kernel, offset, 2, 1);
    expect_values("ids", gpu.read<cl_ulong>(ids), {first, first + 1});
  };
  const auto by_offset = [&](cl_ulong first) { expect_ids_from(first, cl::NDRange(first), 0); };
  const auto by_argument = [&](cl_ulong first) { expect_ids_from(first, cl::NullRange, first); };
  const auto largest_id_of = [&](cl_uint bits) {
    const size_t width = std::min<size_t>(gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS), 8 * sizeof(size_t));
    skip_unless(bits < width, text("size_t has ", width, " bits"));
    return (cl_ulong{1} << bits) - 1;
  };
  CONTROL { by_offset(1 << 20); }
  TRIGGER {
    cases.each([&](cl_uint bits) { by_offset(largest_id_of(bits)); });
  }
  WORKAROUND {
    cases.each([&](cl_uint bits) { by_argument(largest_id_of(bits)); });
  }
}

// Asked only of a device that can hold a byte for each item, which is when programs meet such ranges. Intel's CPU
// runtime reports success, and no item has the last id.
PROBE({.id = "limits.range-above-2-32",
       .summary = "A launch of more than 2^32 items reaches its last item",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "A global size may be anything that the device's size_t holds.",
       .uses = {"clEnqueueNDRangeKernel"},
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
  const size_t group = std::bit_floor(std::min<size_t>(4096, gpu.group_limit(kernel)));
  const auto expect_last_reached = [&](cl_ulong total, cl_ulong piece) {
    const cl::Buffer seen = gpu.buffer<cl_ulong>({0});
    for (cl_ulong base = 0; base < total; base += piece) {
      gpu.launch(kernel, std::min(piece, total - base), group, seen, base, total - 1);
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
       .uses = {"get_global_linear_id", "get_local_linear_id"},
       .needs = {with_opencl(2, 0), with_groups_of(24)},
       .builds_on = {"limits.global-offsets"},
       .workaround = "Compute them from the ids, the offsets and the sizes."}) {
  const auto expect_linear_ids = [&](const std::string& options) {
    auto kernel = shared_kernel(gpu, kernel_file("limits/linear_ids.cl"), modern_c_option(gpu) + options);
    skip_unless(gpu.group_limit(kernel) >= 24 && std::ranges::min(item_limits(gpu)) >= 4,
                "the kernel has no groups of 2x3x4");
    constexpr cl_uint width = 4, height = 6, depth = 8;
    constexpr cl_uint items = width * height * depth;
    const cl::Buffer out = gpu.buffer(std::vector<cl_uint2>(items));
    kernel.setArg(0, out);
    gpu.queue.enqueueNDRangeKernel(kernel, {9, 8, 7}, {width, height, depth}, {2, 3, 4});
    const auto ids = gpu.read<cl_uint2>(out);
    cases.check<"get_global_linear_id">([&] {
      for (cl_uint item = 0; item < items; ++item) expect_equal(text("item ", item, "'s id"), ids[item].s[0], item);
    });
    cases.check<"get_local_linear_id">([&] {
      for (cl_uint item = 0; item < items; ++item) {
        const cl_uint local_x = item % 2;
        const cl_uint local_y = item / width % 3;
        const cl_uint local_z = item / (width * height) % 4;
        expect_equal(text("item ", item, "'s id"), ids[item].s[1], (local_z * 3 + local_y) * 2 + local_x);
      }
    });
  };
  TRIGGER { expect_linear_ids(""); }
  WORKAROUND { expect_linear_ids(" -DBY_HAND"); }
}

// The last group is the short one, and only get_enqueued_local_size still gives the size that was asked for.
PROBE({.id = "limits.non-uniform-groups",
       .summary = "A device that claims non-uniform groups runs 10 items in groups of 4, 4 and 2",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "In a program built for OpenCL C 2.0 or later, the items that are left over form a smaller group.",
       .uses = {"clEnqueueNDRangeKernel", "get_enqueued_local_size"},
       .needs = {with_opencl(2, 0), with_groups_of(4), with_non_uniform_groups},
       .workaround = "Round the global size up, and have the extra items return."}) {
  const auto kernel = shared_kernel(
      gpu,
      "kernel void k(global int* out, int count) { if (get_global_id(0) < count)"
      "  out[get_global_id(0)] = 100 * get_group_id(0) + 10 * get_enqueued_local_size(0) + get_local_size(0); }",
      modern_c_option(gpu));
  skip_unless(gpu.group_limit(kernel) >= 4, "the kernel has no groups of 4 items");
  const auto run = [&](size_t global, cl_int count) {
    return gpu.run(kernel, std::vector<cl_int>(count), global, 4, count);
  };
  CONTROL { expect_values("out", run(4, 4), {44, 44, 44, 44}); }
  TRIGGER { expect_values("out", run(10, 10), {44, 44, 44, 44, 144, 144, 144, 144, 242, 242}); }
  WORKAROUND { expect_values("out", run(12, 10), {44, 44, 44, 44, 144, 144, 144, 144, 244, 244}); }
}

}  // namespace clq
