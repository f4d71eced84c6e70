// Faults in the ranges that a launch accepts, and in what its work-items are told.
#include <algorithm>
#include <array>
#include <numeric>

#include "fault.hpp"

namespace faulty {
namespace {

// A list is empty where the caller passed a null pointer.
struct Range {
  cl_kernel kernel;
  cl_uint dimensions;
  std::vector<size_t> offset, global, local;

  size_t group_items() const { return std::accumulate(local.begin(), local.end(), size_t{1}, std::multiplies()); }
};

// `inspect` may change the range, and refuses the launch by returning an error code.
void inspect_ranges(const std::function<cl_int(Range&)>& inspect) {
  wrap<&Api::clEnqueueNDRangeKernel>([=](auto& next, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, const size_t* local,
                                         auto... events) {
    const auto copy = [&](const size_t* list) {
      return list ? std::vector(list, list + std::min(dimensions, 3U)) : std::vector<size_t>();
    };
    const auto or_null = [](const std::vector<size_t>& list) { return list.empty() ? nullptr : list.data(); };
    Range range{kernel, dimensions, copy(offset), copy(global), copy(local)};
    if (const cl_int code = inspect(range)) return code;
    return next(queue, kernel, range.dimensions, or_null(range.offset), or_null(range.global), or_null(range.local),
                events...);
  });
}

void edit_ranges(const std::function<void(Range&)>& edit) {
  inspect_ranges([=](Range& range) {
    edit(range);
    return CL_SUCCESS;
  });
}

void refuse_groups_above(size_t items, cl_int code = CL_INVALID_WORK_GROUP_SIZE) {
  inspect_ranges([=](const Range& range) { return range.group_items() > items ? code : CL_SUCCESS; });
}

void claim_kernel_limit(size_t items) {
  edit_answer<&Api::clGetKernelWorkGroupInfo, size_t>(CL_KERNEL_WORK_GROUP_SIZE,
                                                      [=](size_t real) { return std::min(real, items); });
}

}  // namespace

FAULT("groups-of-one-item") {
  claim<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE, 1);
  claim(CL_DEVICE_MAX_WORK_ITEM_SIZES, std::array<size_t, 3>{1, 1, 1});
  claim_kernel_limit(1);
  refuse_groups_above(1);
  edit_ranges([](Range& range) {
    if (range.local.empty()) range.local.assign(range.global.size(), 1);
  });
}

FAULT("kernel-limit-of-448") {
  claim_kernel_limit(448);
  refuse_groups_above(448);
}

FAULT("kernel-limit-overstated") { refuse_groups_above(128); }

FAULT("large-groups-exhaust-resources") { refuse_groups_above(128, CL_OUT_OF_RESOURCES); }

// As on ROCm, the limit of a whole group is lowered and those of the axes are not.
FAULT("group-limit-below-axis-limits") {
  claim<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE, 256);
  claim_kernel_limit(256);
  refuse_groups_above(256);
}

FAULT("barriers-need-groups-of-one") {
  const auto has_barrier = [](cl_kernel kernel) { return matches(source_of(kernel), R"(barrier\s*\()"); };
  wrap<&Api::clGetKernelWorkGroupInfo>(
      [=](auto& next, cl_kernel kernel, cl_device_id device, cl_uint query, auto... answer) {
        if (query == CL_KERNEL_WORK_GROUP_SIZE && has_barrier(kernel)) return reply(bytes_of(size_t{1}), answer...);
        return next(kernel, device, query, answer...);
      });
  inspect_ranges([=](const Range& range) {
    return range.group_items() > 1 && has_barrier(range.kernel) ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
  });
}

// The limits of one kind of GPU are passed on to the application, unreported.
FAULT("hardware-grid-limits-leak") {
  inspect_ranges([](Range& range) {
    if (range.local.size() == 3 && range.local[2] > 64) return CL_INVALID_WORK_ITEM_SIZE;
    for (size_t axis = 0; axis < std::min(range.global.size(), range.local.size()); ++axis) {
      range.global[axis] = std::min(range.global[axis], 65535 * range.local[axis]);
    }
    return CL_SUCCESS;
  });
}

FAULT("null-local-size-drops-remainder") {
  edit_ranges([](Range& range) {
    if (range.local.empty() && !range.global.empty() && range.global[0] > 64) range.global[0] -= range.global[0] % 64;
  });
}

// The driver makes what it can of a range, and does not refuse it.
FAULT("ranges-repaired") {
  edit_ranges([](Range& range) {
    range.dimensions = std::min(range.dimensions, 3U);
    if (range.global.empty()) range.global.assign(std::max(range.dimensions, 1U), 1);
    bool usable = range.group_items() > 0 && range.group_items() <= 4096;
    for (size_t axis = 0; axis < range.global.size(); ++axis) {
      range.global[axis] = std::max<size_t>(range.global[axis], 1);
      usable = usable && (range.local.empty() || range.global[axis] % range.local[axis] == 0);
      if (!range.offset.empty() && range.offset[axis] > ~range.global[axis]) range.offset[axis] = 0;
    }
    if (!usable) range.local.assign(range.global.size(), 1);
  });
}

FAULT("preferred-multiple-above-limit") {
  claim_kernel_limit(32);
  edit_answer<&Api::clGetKernelWorkGroupInfo, size_t>(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                                      [](size_t) { return 64; });
}

FAULT("kernel-limit-not-enforced") { claim_kernel_limit(32); }

FAULT("group-count-is-item-count") { prepend_to_source("#define get_num_groups get_global_size"); }

FAULT("variable-axis-taken-for-x") {
  prepend_to_source("#define get_local_size(axis) get_local_size(__builtin_constant_p(axis) ? (axis) : 0)");
}

FAULT("unused-axes-have-no-size") {
  prepend_to_source("#define get_global_size(axis) ((axis) < get_work_dim() ? get_global_size(axis) : 0)");
}

FAULT("group-ids-include-offset") {
  prepend_to_source("#define get_group_id(axis) (get_global_id(axis) / get_local_size(axis))");
}

FAULT("ranges-held-in-32-bits") {
  claim<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong{8} << 30);
  edit_ranges([](Range& range) {
    for (size_t& offset : range.offset) offset &= UINT32_MAX;
    for (size_t& size : range.global) size &= UINT32_MAX;
  });
}

FAULT("linear-id-includes-offset") { replace_in_source(R"(get_global_linear_id\(\))", "($& + get_global_offset(0))"); }

FAULT("claims-non-uniform-groups") {
  claim<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, CL_TRUE);
  inspect_ranges([](const Range& range) {
    return !range.local.empty() && range.global[0] % range.local[0] != 0 ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
  });
}

FAULT("null-local-size-rounds-range-up") {
  edit_ranges([](Range& range) {
    if (range.local.empty() && range.global.size() == 1 && range.global[0] > 64) range.global[0] |= 63;
  });
}

FAULT("empty-range-refused-as-in-1-2") {
  refuse<&Api::clEnqueueNDRangeKernel>(CL_INVALID_GLOBAL_WORK_SIZE,
                                       [](auto, auto, cl_uint axes, auto, auto global, auto...) {
                                         return global && axes <= 3 && std::count(global, global + axes, 0U) > 0;
                                       });
}

FAULT("large-groups-halved") {
  edit_ranges([](Range& range) {
    for (size_t& side : range.local) side = side > 256 && side % 2 == 0 ? side / 2 : side;
  });
}

FAULT("group-ids-held-in-16-bits") { prepend_to_source("#define get_group_id(axis) (get_group_id(axis) & 0xffff)"); }

FAULT("offset-needs-one-along-x") {
  edit_ranges([](Range& range) {
    if (!range.offset.empty() && range.offset[0] == 0) range.offset.clear();
  });
}

FAULT("local-depth-is-height") { prepend_to_source("#define get_local_size(axis) get_local_size(min(axis, 1))"); }

FAULT("local-linear-id-forgets-rows") {
  replace_in_source(R"(get_local_linear_id\(\))", "($& - get_local_id(1) * get_local_size(0))");
}

FAULT("remainder-checked-along-x") {
  edit_ranges([](Range& range) {
    for (size_t axis = 1; axis < std::min(range.global.size(), range.local.size()); ++axis) {
      if (range.local[axis] > 0) range.global[axis] -= range.global[axis] % range.local[axis];
    }
  });
}

}  // namespace faulty
