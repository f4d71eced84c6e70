// Launches whose only job is to show whether a range was accepted, and whether all of it ran.
#pragma once

#include <algorithm>
#include <map>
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

inline void expect_each_item_runs(const Gpu& gpu, const cl::Kernel& tally, const cl::NDRange& global,
                                  const cl::NDRange& local) {
  size_t items = 1;
  for (size_t axis = 0; axis < global.dimensions(); ++axis) items *= global.get()[axis];
  const auto runs = gpu.run(tally, std::vector<cl_int>(items), global, local);
  expect_values("the runs of item", runs, std::vector<cl_int>(items, 1));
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
