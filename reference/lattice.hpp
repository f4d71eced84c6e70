// The host oracle of the reaction-diffusion workloads: a rule, stepped over a grid by forward Euler. A stencil is the
// weights of the centre, a face, an edge and a corner, and then their common factor. docs/simulation.md derives the
// tolerances from `largest` and `sensitivity`, and the unit tests hold each system to its two figures.
#pragma once

#include <algorithm>
#include <array>
#include <random>
#include <string>

#include "grid.hpp"

namespace clq {

enum class Edge { wrapped, clamped };

template <class Real = float>
struct Lattice {
  std::string rule_file;
  void (*rule)(Real* cell, const Real* laplacian, const Real* parameters);
  Grid grid;
  Edge edge;
  std::vector<Real> parameters;
  std::vector<std::array<Real, 3>> species;  // Each one's level at the start, and the two of its patches of noise.
  double largest = 1, sensitivity = 2;       // Of any value; and how many times the system magnifies its roundings.
  bool exact = true;                         // Whether every operation is one that must be correctly rounded.
  std::vector<Real> stencil = grid.z > 1   ? std::vector<Real>{-128, 14, 3, 1, 1.0 / 30}
                              : grid.y > 1 ? std::vector<Real>{-20, 4, 1, 0, 1.0 / 6}
                                           : std::vector<Real>{-2, 1, 0, 0, 1};
  double step_rounding() const { return 16 * 0x1p-23 * largest; }  // In floats, on the worst conforming device.
};

Samples first_state(const auto& system) {
  Samples state;
  for (std::minstd_rand random; const auto& levels : system.species) {
    for (int at = 0, nx = system.grid.x, ny = system.grid.y; at < system.grid.cells(); ++at) {
      const bool patch = (at % nx / 6 + at / nx % ny / 6 * 2 + at / nx / ny / 4 * 3) % 5 == 0;
      state.push_back(levels[patch ? 1 + random() % 2 : 0]);
    }
  }
  return state;
}

template <class Real>
Samples next_state(const Lattice<Real>& system, const Samples& now) {
  const int nx = system.grid.x, ny = system.grid.y, nz = system.grid.z, cells = nx * ny * nz;
  const auto in = [&](int i, int n) { return system.edge == Edge::wrapped ? (i + n) % n : std::clamp(i, 0, n - 1); };
  Samples next(now.size());
  for (int at = 0; at < cells; ++at) {
    std::array<Real, 5> u{}, sum{};
    for (int near = nz > 1 ? 0 : ny > 1 ? 9 : 12, last = 26 - near; near <= last; ++near) {
      const int dx = near % 3 - 1, dy = near / 3 % 3 - 1, dz = near / 9 - 1, axes = dx * dx + dy * dy + dz * dz;
      const int from = (in(at / nx / ny + dz, nz) * ny + in(at / nx % ny + dy, ny)) * nx + in(at % nx + dx, nx);
      for (size_t s = 0; s < system.species.size(); ++s) sum[s] += system.stencil[axes] * Real(now[s * cells + from]);
    }
    for (size_t s = 0; s < system.species.size(); ++s) u[s] = now[s * cells + at], sum[s] *= system.stencil[4];
    system.rule(u.data(), sum.data(), system.parameters.data());
    for (size_t s = 0; s < system.species.size(); ++s) next[s * cells + at] = u[s];
  }
  return next;
}

}  // namespace clq
