// The shape of a workload's result, and how two results are compared.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

namespace clq {

// A double holds every float and every 32-bit integer exactly, so one type serves all workloads.
using Samples = std::vector<double>;

// A result is one or more fields of this shape, each row by row.
struct Grid {
  int x = 1, y = 1, z = 1;
  int channels = 1;  // Values that lie side by side in one cell.
  int cells() const { return x * y * z; }
};

struct Leeway {
  double distance = 0;
  double stray_share = 0;  // Of the values, which may be further off than that. A NaN never may.
};

// The first value that is too far off, unless the results agree.
inline std::optional<size_t> first_stray(std::span<const double> observed, const double* expected, Leeway leeway) {
  size_t strays = 0, first = 0;
  for (size_t i = 0; i < observed.size(); ++i) {
    if (!(std::abs(observed[i] - expected[i]) <= leeway.distance) && strays++ == 0) first = i;
    if (std::isnan(observed[i])) return leeway.stray_share > 0 ? i : first;
  }
  return strays > leeway.stray_share * observed.size() ? std::optional(first) : std::nullopt;
}

}  // namespace clq
