// Compares what a launch gave with what it should.
#pragma once

#include "launch.hpp"

namespace clq {

struct Discrepancy {
  size_t element = 0;  // The first that differs.
  size_t lane = 0;
  size_t count = 0;      // Of the lanes that differ.
  std::string expected;  // "argument 1[3].s2 to be 1.5 within 2 ulp".
  std::string observed;  // "1.25 (3 of 16 differ)".
  Bytes bounds;          // The least and the greatest that would do, for a finite real that has a tolerance.
};

// Both have `output.size()` bytes. Padding is left out, any NaN equals any other, and the two zeros are equal.
std::optional<Discrepancy> first_discrepancy(const LaunchArgument& output, const Bytes& expected, const Bytes& observed,
                                             Tolerance tolerance);

}  // namespace clq
