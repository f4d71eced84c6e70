// A program of its own has no reference driver, so the host's result is the reference.
#pragma once

#include "checks.hpp"
#include "grid.hpp"

namespace clq {

inline bool making_reference() { return false; }

inline void expect_agreement(const std::string& what, Grid, const Samples& seen, const Samples& due, Leeway leeway) {
  const auto i = first_stray(seen, due, leeway);
  if (i) expect(false, text("value ", *i, " in ", what, " to be ", due[*i], " +- ", leeway.distance), text(seen[*i]));
}

Samples expect_reference(const std::string& what, Grid grid, const Samples& seen, Leeway leeway, const auto& on_host) {
  const Samples due = on_host();
  expect_agreement(what, grid, seen, due, leeway);
  return due;
}

}  // namespace clq
