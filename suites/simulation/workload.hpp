// What all workloads do: choose a launch, and hold a result against the reference.
#pragma once

#include <bit>

#include "grid.hpp"
#include "probe.hpp"

namespace clq {

// Whether the device owes IEEE 754's very bits for sums and products of floats.
inline bool owes_exact_floats(const Gpu& gpu) {
  constexpr cl_device_fp_config claims = CL_FP_DENORM | CL_FP_ROUND_TO_NEAREST;
  return (gpu.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & claims) == claims;
}

// The global and local sizes for groups of up to 16 by 4, with the grid rounded up to whole groups.
inline std::pair<cl::NDRange, cl::NDRange> whole_groups(const Gpu& gpu, const cl::Kernel& kernel, const Grid& grid) {
  const size_t limit = std::bit_floor(gpu.group_limit(kernel)), x = std::min<size_t>(16, limit);
  const size_t y =
      std::min<size_t>({4, limit / x, size_t(grid.y), gpu.device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>()[1]});
  return {{(grid.x + x - 1) / x * x, (grid.y + y - 1) / y * y, size_t(grid.z)}, {x, y, 1}};
}

// `leeway` is how far a conforming driver may be from the host. The reference is one such driver and the device
// another, so those two may be twice as far apart.
inline void expect_agreement(const std::string& when, const Grid& grid, std::span<const double> observed,
                             const double* expected, Leeway leeway) {
  if (!making_reference()) leeway = {2 * leeway.distance, 2 * leeway.stray_share};
  const auto stray = first_stray(observed, expected, leeway);
  if (!stray) return;
  const size_t cell = *stray / grid.channels, plane = cell / grid.x / grid.y,
               start = plane * grid.x * grid.y * grid.channels;
  attach_mismatch(grid.x, grid.y, grid.channels, expected + start, &observed[start], leeway.distance);
  expect(false,
         text(expected[*stray], " within ", float(leeway.distance), when, " in cell (", cell % grid.x, ", ",
              cell / grid.x % grid.y, ", ", plane % grid.z, "), value ", plane / grid.z + *stray % grid.channels),
         text(observed[*stray]));
}

// For a workload that is one launch.
template <class T>
void expect_reference(const std::string& name, const Grid& grid, const std::vector<T>& result, const Leeway& leeway,
                      const std::function<Samples()>& on_host) {
  const std::string size = text(grid.x, "x", grid.y);
  note("size " + size);
  const Samples observed(result.begin(), result.end()), expected = reference_result(name + "-" + size, on_host);
  expect_agreement("", grid, observed, expected.data(), leeway);
  offer_reference(name + "-" + size, observed);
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
