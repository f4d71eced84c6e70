// Launches whose only job is to show whether a range was accepted, and whether all of it ran.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "language.hpp"
#include "probe.hpp"

namespace clq {

// A new kernel from a program that is built once for each context, since most of these probes share a few sources.
// The programs are never released: the driver may be gone by the time that static objects are destroyed.
inline cl::Kernel shared_kernel(const Gpu& gpu, const std::string& source, const std::string& options = "") {
  static auto& programs = *new std::map<std::tuple<cl_context, std::string, std::string>, cl::Program>;
  cl::Program& program = programs[{gpu.context(), source, options}];
  if (!program()) program = gpu.build(source, options);
  return {program, "k"};
}

// Each work-item adds one to an element of its own.
inline cl::Kernel tally_kernel(const Gpu& gpu) { return shared_kernel(gpu, kernel_file("limits/tally.cl")); }

inline size_t items_of(const cl::NDRange& range) {
  return std::accumulate(range.get(), range.get() + range.dimensions(), size_t{1}, std::multiplies());
}

// A range that the driver rounds up shows in the spare elements, and a group that it cuts down shows in its size.
inline void expect_each_item_runs(const Gpu& gpu, const cl::Kernel& tally, const cl::NDRange& global,
                                  const cl::NDRange& local) {
  constexpr size_t spare = 64;
  std::vector<cl_int> expected(items_of(global), 1);
  expected.resize(expected.size() + spare);
  const cl::Buffer group_items = gpu.buffer<cl_uint>({0});
  expect_values("the runs of item", gpu.run(tally, std::vector<cl_int>(expected.size()), global, local, group_items),
                expected);
  if (local.dimensions() == 0) return;
  expect_values("the items of a group", gpu.read<cl_uint>(group_items), {cl_uint(items_of(local))});
}

// Where to touch memory that is too large to check whole. An address that loses its high bits meets another at a power
// of two, and a gap shows at one of the even steps.
template <class Index>
std::vector<Index> spread_places(Index elements) {
  constexpr Index steps = 64;
  std::set<Index> places{elements - 1};
  for (Index power = 1; power < elements; power *= 2) places.insert(power);
  for (Index step = 0; step < steps; ++step) places.insert(cl_ulong{elements} * step / steps);
  return {places.begin(), places.end()};
}

// What a kernel is to find at each of these places.
inline std::vector<cl_uint> complements_of(std::vector<cl_uint> places) {
  for (cl_uint& place : places) place = ~place;
  return places;
}

// A range that the bindings could not express. An empty list is passed as a null pointer.
struct RawRange {
  cl_uint dimensions = 1;
  std::vector<size_t> offset;
  std::vector<size_t> global;
  std::vector<size_t> local;
};

struct RawLaunch {
  cl_int code = CL_SUCCESS;
  bool ran = false;
};

// Its ids index nothing, so a driver that wrongly accepts a range still stays inside the buffer.
inline cl::Kernel rangeless_kernel(const Gpu& gpu) {
  return shared_kernel(gpu, "kernel void k(global int* out) { *out += 1; }");
}

inline cl_int enqueue_raw(const Gpu& gpu, const cl::Kernel& kernel, const RawRange& range) {
  const auto or_null = [](const std::vector<size_t>& list) { return list.empty() ? nullptr : list.data(); };
  return clEnqueueNDRangeKernel(gpu.queue(), kernel(), range.dimensions, or_null(range.offset), or_null(range.global),
                                or_null(range.local), 0, nullptr, nullptr);
}

inline RawLaunch launch_raw(const Gpu& gpu, cl::Kernel rangeless, const RawRange& range) {
  const cl::Buffer out = gpu.buffer<cl_int>({0});
  rangeless.setArg(0, out);
  const cl_int code = enqueue_raw(gpu, rangeless, range);
  return {code, gpu.read<cl_int>(out)[0] != 0};
}

inline void expect_raw_launch_runs(const Gpu& gpu, const cl::Kernel& rangeless) {
  const RawLaunch launch = launch_raw(gpu, rangeless, {.global = {1}});
  expect_success("a launch of one item", launch.code);
  expect(launch.ran, "one item to run", "none");
}

inline size_t total_group_limit(const Gpu& gpu, const cl::Kernel& kernel) {
  return kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(gpu.device);
}

inline std::vector<size_t> item_limits(const Gpu& gpu) {
  return gpu.info<std::vector<size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
}

// How many arguments of 8 bytes a kernel may have, up to the 128 that every device of the full profile has room for.
inline size_t argument_limit(const Gpu& gpu) {
  return std::min<size_t>(gpu.info<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) / sizeof(cl_ulong), 128);
}

inline Cases<size_t> each_axis() { return {{"axis=x", 0}, {"axis=y", 1}, {"axis=z", 2}}; }

// A range of three dimensions that is `size` long on one axis, and one item wide on the others.
inline cl::NDRange line_along(size_t axis, size_t size) {
  return {axis == 0 ? size : 1, axis == 1 ? size : 1, axis == 2 ? size : 1};
}

inline void with_non_uniform_groups(const Gpu& gpu) {
  skip_unless(gpu.version().major == 2 || gpu.info<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT),
              "the device does not claim non-uniform work-groups");
}

// Any call may run out of memory, so a conformance probe has no verdict when one does.
inline void skip_if_exhausted(const std::function<void()>& calls) {
  try {
    calls();
  } catch (const cl::Error& error) {
    const cl_int code = error.err();
    skip_unless(
        code != CL_OUT_OF_RESOURCES && code != CL_OUT_OF_HOST_MEMORY && code != CL_MEM_OBJECT_ALLOCATION_FAILURE,
        text(error.what(), " gave ", error_name(code), ", as it may"));
    throw;
  }
}

// Past a limit, an error from the build or from any later call will do, and so will right results. Wrong ones will not.
inline void expect_refused_or_right(cl_int build_code, const std::function<void()>& use) {
  const cl_int code = build_code != CL_SUCCESS ? build_code : code_of(use);
  note(code == CL_SUCCESS ? "it works" : "it is refused with " + error_name(code));
}

}  // namespace clq
