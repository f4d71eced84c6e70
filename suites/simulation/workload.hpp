// What all workloads do: choose a launch, and hold a result against the reference.
#pragma once

#include "grid.hpp"
#include "probe.hpp"

namespace clq {

// Names the first cell that differs, and attaches pictures of its plane. `leeway` is how far a conforming driver may be
// from the host.
void expect_agreement(const std::string& what, const Grid& grid, const Samples& observed, const Samples& expected,
                      Leeway leeway);

// Holds `observed` against the reference driver's result for the same probe, `what` and size, or else against the
// host's, and returns the one that it used. In a REFERENCE block, stores `observed` once the host has confirmed it.
Samples expect_reference(const std::string& what, const Grid& grid, const Samples& observed, Leeway leeway,
                         const std::function<Samples()>& on_host);

// Whether the device's measured rate is too low for the workloads' full sizes. The cell then gives the rate.
bool slow_device(const Gpu& gpu);

inline bool owes_exact_floats(const Gpu& gpu) {
  const auto claims = gpu.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG);
  return (claims & CL_FP_DENORM) != 0 && (claims & CL_FP_ROUND_TO_NEAREST) != 0;
}

struct LaunchRanges {
  cl::NDRange global, local;
};

// Groups of up to 16 by 4, with the grid rounded up to whole groups.
inline LaunchRanges whole_groups(const Gpu& gpu, const cl::Kernel& kernel, const Grid& grid) {
  const size_t limit = gpu.group_limit(kernel);
  const size_t limit_along_y = gpu.device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>()[1];
  const size_t x = std::min<size_t>(16, limit);
  const size_t y = std::min<size_t>({4, size_t(grid.y), limit / x, limit_along_y});
  const auto rounded_up = [](size_t size, size_t step) { return (size + step - 1) / step * step; };
  return {{rounded_up(grid.x, x), rounded_up(grid.y, y), size_t(grid.z)}, {x, y, 1}};
}

// For a workload that is one launch.
void expect_result(const Grid& grid, const auto& result, Leeway leeway, const auto& on_host) {
  note(text("size ", grid.x, "x", grid.y));
  expect_reference("the result", grid, {result.begin(), result.end()}, leeway, on_host);
}

// Runs a kernel whose arguments start with its output and the grid's size. What it does not write stays a NaN.
template <class... Arguments>
std::vector<float> render(const Gpu& gpu, const cl::Kernel& kernel, const Grid& grid, const Arguments&... others) {
  const auto [global, local] = whole_groups(gpu, kernel, grid);
  return gpu.run(kernel, std::vector<float>(size_t(grid.cells()) * grid.channels, NAN), global, local, grid.x, grid.y,
                 others...);
}

// The reference is made at both sizes, and a device gets the one that it can afford.
inline std::vector<Grid> sizes_for(const Gpu& gpu, const Grid& full, const Grid& small) {
  if (making_reference()) return {full, small};
  return {slow_device(gpu) ? small : full};
}

}  // namespace clq
