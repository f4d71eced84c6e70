// The host oracle of the reaction-diffusion workloads: a rule, stepped over a grid by forward Euler.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <random>
#include <string>

#include "grid.hpp"

namespace clq {

enum class Edge { wrapped, clamped };

// A species starts at `rest`, but for patches of noise between `low` and `high`.
struct Species {
  double rest, low, high;
  unsigned levels = 1024;
};

template <class Real>
struct Lattice {
  using Cell = std::array<Real, 5>;
  std::string name, rule_file;
  Cell (*rule)(const Cell& u, const Cell& laplacian, const Real* parameters);
  std::vector<Real> parameters;
  std::vector<Species> species;
  Grid grid;
  Edge edge;
  std::array<Real, 5> stencil;  // The weights of the centre, a face, an edge and a corner; then their common factor.
  size_t steps = 100;
  bool exact = true;  // Whether every operation is one that must be correctly rounded.
};

template <class Real>
Samples first_state(const Lattice<Real>& system) {
  std::minstd_rand random;
  Samples state;
  for (const auto& [rest, low, high, levels] : system.species) {
    for (int at = 0, nx = system.grid.x, ny = system.grid.y; at < system.grid.cells(); ++at) {
      const bool patch = (at % nx / 6 + at / nx % ny / 6 * 2 + at / nx / ny / 4 * 3) % 5 == 0;
      state.push_back(Real(patch ? low + (high - low) * double(random() % levels) / (levels - 1) : rest));
    }
  }
  return state;
}

template <class Real>
Samples next_state(const Lattice<Real>& system, Samples state) {
  const int nx = system.grid.x, ny = system.grid.y, nz = system.grid.z, cells = nx * ny * nz;
  const bool wraps = system.edge == Edge::wrapped;
  const auto inside = [&](int i, int n) { return i >= 0 && i < n ? i : (i < 0) == wraps ? n - 1 : 0; };
  const Samples now = state;
  for (int at = 0; at < cells; ++at) {
    typename Lattice<Real>::Cell u{}, sum{};
    for (int near = nz > 1 ? 0 : ny > 1 ? 9 : 12, last = 26 - near; near <= last; ++near) {
      const int dx = near % 3 - 1, dy = near / 3 % 3 - 1, dz = near / 9 - 1;
      const int from =
          (inside(at / nx / ny + dz, nz) * ny + inside(at / nx % ny + dy, ny)) * nx + inside(at % nx + dx, nx);
      const Real weight = system.stencil[dx * dx + dy * dy + dz * dz];
      for (size_t s = 0; s < system.species.size(); ++s) sum[s] += weight * Real(now[s * cells + from]);
    }
    for (size_t s = 0; s < system.species.size(); ++s) u[s] = now[s * cells + at], sum[s] *= system.stencil[4];
    u = system.rule(u, sum, system.parameters.data());
    for (size_t s = 0; s < system.species.size(); ++s) state[s * cells + at] = u[s];
  }
  return state;
}

// The states after each step, end to end.
template <class Step>
Samples history_of(Samples state, size_t steps, const Step& step) {
  Samples history;
  while (steps-- > 0) state = step(state), history.insert(history.end(), state.begin(), state.end());
  return history;
}

// How far a conforming device may have drifted after each step: as far as a twin whose every value is pushed
// further off, at every step, by the most that one step's roundings can add up to.
template <class Real>
Samples drift_bounds(const Lattice<Real>& system, size_t steps) {
  Samples plain = first_state(system), twin = plain, bounds;
  for (double apart = 0; bounds.size() < steps; bounds.push_back(apart)) {
    const auto [low, high] = std::ranges::minmax(plain);
    const double push = 16 * std::numeric_limits<Real>::epsilon() * std::max(-low, high);
    plain = next_state(system, plain), twin = next_state(system, twin);
    for (size_t i = 0; i < twin.size(); ++i) {
      twin[i] += std::copysign(push, twin[i] - plain[i]);
      apart = std::max(apart, std::abs(twin[i] - plain[i]));
    }
  }
  return bounds;
}

}  // namespace clq
