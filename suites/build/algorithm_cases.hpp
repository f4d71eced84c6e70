// Runs an algorithm in each of the ways that it is written, over types and sizes of work-group.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <random>

#include "programs.hpp"

namespace clq {

// They are cut to the element's type. A task for floats keeps to numbers that those hold exactly.
using Wholes = std::vector<cl_ulong>;

// A line has three groups, and a square has two along each side.
enum class GroupShape { line, power_of_two, square };
inline constexpr size_t groups_in_line = 3;
inline constexpr size_t groups_along_side = 2;

struct TaskSize {
  size_t group;  // Of a square, its side.
  size_t element_bytes;

  size_t items_in_line() const { return groups_in_line * group; }
};

// For a kernel that takes (global T* out, global const T* in, local T* cells, int n). The output starts as zeros.
struct AlgorithmTask {
  Wholes given, expected;
  size_t n = 0;
};

struct AlgorithmWay {
  std::string kernel;
  AlgorithmTask (*task)(TaskSize);
  GroupShape shape = GroupShape::line;
  size_t most_items = SIZE_MAX;  // That the kernel's own arrays have room for.
};

inline constexpr cl_ulong small_bound = 100;

// The same on every system.
inline Wholes seeded_wholes(size_t count, cl_ulong bound = small_bound) {
  std::mt19937_64 random(count);
  Wholes wholes(count);
  for (cl_ulong& whole : wholes) whole = random() % bound;
  return wholes;
}

// A bound for values that fill their type where it wraps. Those of four bytes may be signed, or floats.
inline cl_ulong widest_bound(TaskSize size) {
  if (size.element_bytes == sizeof(cl_ulong)) return CL_ULONG_MAX;
  return size.element_bytes == 1 ? CL_UCHAR_MAX + 1 : small_bound;
}

// Each kernel gets two cells of local memory for each work-item, and a few for bins and edges.
inline constexpr size_t cells_for_each_item = 2;
inline constexpr size_t spare_cells = 16;

template <class T>
void expect_task_done(const Gpu& gpu, const cl::Kernel& kernel, const AlgorithmWay& way, size_t group) {
  const AlgorithmTask task = way.task({group, sizeof(T)});
  const auto as_elements = [](const Wholes& wholes) { return std::vector<T>(wholes.begin(), wholes.end()); };
  const bool is_square = way.shape == GroupShape::square;
  const size_t side = groups_along_side * group;
  const cl::NDRange global = is_square ? cl::NDRange(side, side) : cl::NDRange(groups_in_line * group);
  const cl::NDRange local = is_square ? cl::NDRange(group, group) : cl::NDRange(group);
  const size_t cells = cells_for_each_item * (is_square ? group * group : group) + spare_cells;
  const auto out = gpu.run(kernel, std::vector<T>(task.expected.size()), global, local,
                           gpu.buffer(as_elements(task.given)), cl::Local(cells * sizeof(T)), cl_int(task.n));
  expect_values(text("in groups of ", group, ", out"), out, as_elements(task.expected));
}

struct ElementType {
  std::string name;
  size_t bytes;
  decltype(&expect_task_done<cl_int>) expect_done;
};

template <class T>
ElementType element_type(const std::string& name) {
  return {name, sizeof(T), expect_task_done<T>};
}

inline std::vector<ElementType> any_element() {
  return {element_type<cl_int>("int"), element_type<cl_float>("float"), element_type<cl_uchar>("uchar"),
          element_type<cl_ulong>("ulong")};
}

inline std::vector<ElementType> uint_only() { return {element_type<cl_uint>("uint")}; }

struct AlgorithmVariant {
  AlgorithmWay way;
  ElementType type;
  std::optional<size_t> group;  // None for the largest that the device allows.
};

// The first is the usual one, the second is small or odd, and the last is the largest.
inline std::vector<std::optional<size_t>> group_sizes_for(GroupShape shape) {
  if (shape == GroupShape::square) return {8, 3, 1, 2, 7, 16, std::nullopt};
  if (shape == GroupShape::power_of_two) return {64, 2, 1, 4, 32, 256, std::nullopt};
  return {64, 33, 1, 2, 7, 100, 256, std::nullopt};
}

// A processor's driver compiles a kernel again for each size. So by default a way runs twice: in the first type at the
// usual size, and in another type at a size that takes turns among the small, the largest and one. The turn of the
// last type falls on groups of one, so the first way also runs in that type at the small size.
inline Cases<AlgorithmVariant> algorithm_cases(const std::vector<ElementType>& types,
                                               const std::vector<AlgorithmWay>& ways) {
  Cases<AlgorithmVariant> cases;
  for (size_t way = 0; way < ways.size(); ++way) {
    const auto sizes = group_sizes_for(ways[way].shape);
    const size_t other_size = std::array<size_t, 3>{1, sizes.size() - 1, 2}[way % 3];
    const size_t other_type = types.size() == 1 ? 0 : 1 + way % (types.size() - 1);
    for (size_t type = 0; type < types.size(); ++type) {
      for (size_t size = 0; size < sizes.size(); ++size) {
        const bool is_default = (type == 0 && size == 0) || (type == other_type && size == other_size) ||
                                (way == 0 && type == types.size() - 1 && size == 1);
        const std::string group = sizes[size] ? text(*sizes[size]) : "max";
        cases.push_back({.id = text(ways[way].kernel, ";", types[type].name, ";group=", group),
                         .param = {ways[way], types[type], sizes[size]},
                         .thorough_only = !is_default});
      }
    }
  }
  return cases;
}

// Half of the local memory is left to the driver.
inline size_t largest_group(const Gpu& gpu, const cl::Kernel& kernel, const AlgorithmVariant& variant) {
  const size_t cells = gpu.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) / 2 / variant.type.bytes;
  const size_t items = std::min({gpu.group_limit(kernel), cells / cells_for_each_item, variant.way.most_items});
  if (variant.way.shape == GroupShape::line) return items;
  if (variant.way.shape == GroupShape::power_of_two) return std::bit_floor(items);
  return std::min(size_t(std::sqrt(items)), gpu.info<std::vector<size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES).at(1));
}

inline void expect_algorithms(const Gpu& gpu, const CaseTable<AlgorithmVariant>& cases, const std::string& source,
                              const std::string& options = "") {
  std::map<std::string, cl::Program> programs;
  cases.each([&](const AlgorithmVariant& variant) {
    if (variant.type.bytes == sizeof(cl_ulong)) with_full_profile(gpu);
    if (variant.type.bytes < sizeof(cl_int)) with_opencl(1, 1)(gpu);
    cl::Program& program = programs[variant.type.name];
    if (!program()) program = gpu.build("#define T " + variant.type.name + "\n" + source, options);
    const cl::Kernel kernel(program, variant.way.kernel.c_str());
    const size_t largest = largest_group(gpu, kernel, variant);
    const size_t group = variant.group.value_or(largest);
    skip_unless(group >= 1 && group <= largest, "the kernel has no work-groups of that size");
    variant.type.expect_done(gpu, kernel, variant.way, group);
  });
}

}  // namespace clq
