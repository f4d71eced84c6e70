// The reaction-diffusion systems, with the parameters that Ready's patterns use. Each rule does its operations in the
// order of its kernel file, so that the results can be equal to the last bit.
#pragma once

#include <numeric>

#include "lattice.hpp"

namespace clq {

template <class Real = float>
Lattice<Real> gray_scott(const Grid& grid, Edge edge) {
  const auto rule = [](Real* u, const Real* lap, const Real* p) {
    const Real a = u[0], b = u[1], reaction = a * b * b;
    u[0] = a + (p[0] * lap[0] - reaction + p[2] * (1 - a)), u[1] = b + (p[1] * lap[1] + reaction - (p[2] + p[3]) * b);
  };
  const std::vector<std::array<Real, 3>> species{{1, 0.49, 0.51}, {0, 0.24, 0.26}};
  return {"simulation/rules/gray_scott.cl", rule, grid, edge, {0.082, 0.041, 0.035, 0.064}, species, 1, 12};
}

// The form that is tuned and timed has the five-point Laplacian.
inline Lattice<> five_point_gray_scott(const Grid& grid) {
  Lattice<> system = gray_scott(grid, Edge::wrapped);
  system.stencil = {-4, 1, 0, 0, 1};
  return system;
}

inline Lattice<> fitzhugh_nagumo(const Grid& grid, Edge edge, float epsilon, float delta) {
  const auto rule = [](float* u, const float* lap, const float* p) {
    const float a = u[0], b = u[1];
    u[0] = a + p[0] * (a - a * a * a - b + lap[0]), u[1] = b + p[0] * (p[1] * (a - p[4] * b - p[3]) + p[2] * lap[1]);
  };
  const std::vector<std::array<float, 3>> species{{-1, 0.6, 1}, {0, 0, 0}};
  return {"simulation/rules/fitzhugh_nagumo.cl", rule, grid, edge, {0.02, epsilon, delta, -0.1, 2}, species};
}

// With a recovery variable that does not diffuse, and one state to rest in, a patch fires a pulse that travels.
inline Lattice<> squid_axon(int length) {
  Lattice<> system = fitzhugh_nagumo({length}, Edge::clamped, 0, 0);
  system.parameters = {0.1, 0.02, 0, -0.4, 0.8}, system.species = {{-0.6905, 0.6, 1}, {-0.3613, -0.3613, -0.3613}};
  system.largest = 1.2, system.sensitivity = 13;
  return system;
}

inline Lattice<> meinhardt_stripes(const Grid& grid) {
  const auto rule = [](float* u, const float* lap, const float* p) {
    const float a = u[0], b = u[1], c = u[2], d = u[3], e = u[4], from_a = p[6] * a * a * e, from_b = p[6] * b * b * d;
    u[0] += p[0] * (p[4] * lap[0] + from_a / c - p[1] * a), u[1] += p[0] * (p[4] * lap[1] + from_b / c - p[1] * b);
    u[2] += p[0] * (from_a + from_b - p[2] * c);
    u[3] += p[0] * (p[5] * lap[3] + p[3] * (a - d)), u[4] += p[0] * (p[5] * lap[4] + p[3] * (b - e));
  };
  const std::array<float, 3> level{0.75, 0.75, 0.75};
  const std::vector<std::array<float, 3>> species{{0.75, 0.5, 1}, level, {0.140625, 0.140625, 0.140625}, level, level};
  const std::vector<float> parameters{0.2, 0.04, 0.06, 0.04, 0.005, 0.4, 0.01};
  return {"simulation/rules/meinhardt.cl", rule, grid, Edge::clamped, parameters, species, 1.2, 2.5, false};
}

inline Lattice<> schlogl(const Grid& grid) {
  const auto rule = [](float* u, const float* lap, const float* p) { *u += *p * (*lap + *u - *u * *u * *u); };
  return {"simulation/rules/schlogl.cl", rule, grid, Edge::wrapped, {0.1}, {{0, -0.005, 0.005}}, 1, 1400};
}

inline Lattice<> turing_spots(const Grid& grid) {
  const auto rule = [](float* u, const float* lap, const float* p) {
    const float a = u[0], b = u[1];
    u[0] = a + p[0] * (p[3] * (16 - a * b) + p[1] * lap[0]);
    u[1] = b + p[0] * std::max(-b, p[3] * (a * b - b - 12) + p[2] * lap[1]);
  };
  const std::vector<std::array<float, 3>> species{{4, 3, 5}, {4, 3, 5}};
  return {"simulation/rules/turing.cl", rule, grid, Edge::wrapped, {0.1, 0.25, 0.0625, 0.0625}, species, 6, 3.5};
}

inline Lattice<> heat_equation(const Grid& grid) {
  const auto rule = [](float* u, const float* lap, const float* p) { u[0] += p[0] * lap[0]; };
  return {"simulation/rules/heat.cl", rule, grid, Edge::clamped, {0.1}, {{0, 0.8, 1}}};
}

inline double total_of(const Samples& state) { return std::accumulate(state.begin(), state.end(), 0.0); }

// The stencil counts the eight neighbours. The parameters are the counts at which a cell is born, and also lives on.
inline Lattice<> game_of_life(const Grid& grid) {
  const auto rule = [](float* u, const float* count, const float* p) {
    u[0] = std::rint(count[0]) == p[0] || (std::rint(count[0]) == p[1] && std::rint(u[0]) == 1) ? 1 : 0;
  };
  return {"simulation/rules/life.cl", rule, grid, Edge::wrapped, {3, 2}, {{0, 0, 1}}, 1, 2, true, {0, 1, 1, 0, 1}};
}

inline Samples glider_at(const Grid& grid, int x, int y) {
  Samples state(grid.cells());
  for (const int cell : {1, 5, 6, 7, 8}) state[(y + cell / 3) % grid.y * grid.x + (x + cell % 3) % grid.x] = 1;
  return state;
}

}  // namespace clq
