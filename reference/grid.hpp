// The shape of a workload's result, and how two results are compared. A double holds every float and every 32-bit
// integer exactly, so one type of sample serves all workloads.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

namespace clq {

using Samples = std::vector<double>;

struct Grid {
  int x = 1, y = 1, z = 1, channels = 1;  // A result is one or more such fields, with a cell's channels side by side.
  int cells() const { return x * y * z; }
};

struct Leeway {
  double distance = 0, stray_share = 0;  // That share of the values may be further off, but none may be a NaN.
};

inline std::optional<size_t> first_stray(const Samples& observed, const Samples& expected, Leeway leeway) {
  size_t strays = 0, first = 0;
  for (size_t i = 0; i < observed.size(); ++i) {
    if (!(std::abs(observed[i] - expected.at(i)) <= leeway.distance) && strays++ == 0) first = i;
    if (std::isnan(observed[i])) return leeway.stray_share > 0 ? i : first;
  }
  return double(strays) > leeway.stray_share * double(observed.size()) ? std::optional(first) : std::nullopt;
}

}  // namespace clq
