// The reaction-diffusion systems, with the parameters that Ready's patterns use. Each rule does its operations in the
// order of its kernel file, so that the results can be equal to the last bit.
#pragma once

#include "lattice.hpp"

namespace clq {

template <class Real>
std::array<Real, 5> laplacian_for(const Grid& grid) {
  if (grid.z > 1) return {-128, 14, 3, 1, 1.0 / 30};
  return grid.y > 1 ? std::array<Real, 5>{-20, 4, 1, 0, 1.0 / 6} : std::array<Real, 5>{-2, 1, 0, 0, 1};
}

template <class Real>
Lattice<Real> gray_scott(const Grid& grid, Edge edge) {
  using Cell = typename Lattice<Real>::Cell;
  const auto rule = [](const Cell& u, const Cell& lap, const Real* p) -> Cell {
    const Real a = u[0], b = u[1], reaction = a * b * b;
    return {a + (p[0] * lap[0] - reaction + p[2] * (1 - a)), b + (p[1] * lap[1] + reaction - (p[2] + p[3]) * b)};
  };
  return {"gray-scott",
          "simulation/rules/gray_scott.cl",
          rule,
          {0.082, 0.041, 0.035, 0.064},
          {{1, 0.49, 0.51}, {0, 0.24, 0.26}},
          grid,
          edge,
          laplacian_for<Real>(grid)};
}

// The form that is tuned and timed has the five-point Laplacian.
inline Lattice<float> five_point_gray_scott(const Grid& grid) {
  Lattice<float> system = gray_scott<float>(grid, Edge::wrapped);
  system.name = "five-point-gray-scott";
  system.stencil = {-4, 1, 0, 0, 1};
  return system;
}

using FloatCell = Lattice<float>::Cell;

inline Lattice<float> fitzhugh_nagumo(const std::string& name, const Grid& grid, Edge edge, float epsilon,
                                      float delta) {
  const auto rule = [](const FloatCell& u, const FloatCell& lap, const float* p) -> FloatCell {
    const float a = u[0], b = u[1];
    return {a + p[0] * (a - a * a * a - b + lap[0]), b + p[0] * (p[1] * (a - p[4] * b - p[3]) + p[2] * lap[1])};
  };
  return {name,
          "simulation/rules/fitzhugh_nagumo.cl",
          rule,
          {0.02, epsilon, delta, -0.1, 2},
          {{-1, 0.6, 1}, {0, 0, 0}},
          grid,
          edge,
          laplacian_for<float>(grid)};
}

// With a recovery variable that does not diffuse, and one stable state to rest in, the medium is excitable: a patch
// fires a pulse, which travels and leaves the fibre at rest again.
inline Lattice<float> squid_axon(int length) {
  Lattice<float> system = fitzhugh_nagumo("squid-axon", {length}, Edge::clamped, 0, 0);
  system.parameters = {0.1, 0.02, 0, -0.4, 0.8};
  system.species = {{-0.6905, 0.6, 1}, {-0.3613, -0.3613, -0.3613}};
  system.steps = 400;
  return system;
}

inline Lattice<float> meinhardt_stripes(const Grid& grid) {
  const auto rule = [](const FloatCell& u, const FloatCell& lap, const float* p) -> FloatCell {
    const auto [a, b, c, d, e] = u;
    const float from_a = p[6] * a * a * e, from_b = p[6] * b * b * d;
    return {a + p[0] * (p[4] * lap[0] + from_a / c - p[1] * a), b + p[0] * (p[4] * lap[1] + from_b / c - p[1] * b),
            c + p[0] * (from_a + from_b - p[2] * c), d + p[0] * (p[5] * lap[3] + p[3] * (a - d)),
            e + p[0] * (p[5] * lap[4] + p[3] * (b - e))};
  };
  const Species level{0.75, 0.75, 0.75}, inhibitor{0.140625, 0.140625, 0.140625};
  return {"meinhardt",
          "simulation/rules/meinhardt.cl",
          rule,
          {0.2, 0.04, 0.06, 0.04, 0.005, 0.4, 0.01},
          {{0.75, 0.5, 1}, level, inhibitor, level, level},
          grid,
          Edge::clamped,
          laplacian_for<float>(grid),
          100,
          false};
}

inline Lattice<float> schlogl(const Grid& grid) {
  const auto rule = [](const FloatCell& u, const FloatCell& lap, const float* p) -> FloatCell {
    return {u[0] + p[0] * (lap[0] + u[0] - u[0] * u[0] * u[0])};
  };
  return {"schlogl",     "simulation/rules/schlogl.cl", rule, {0.1}, {{0, -0.005, 0.005}}, grid,
          Edge::wrapped, laplacian_for<float>(grid)};
}

inline Lattice<float> turing_spots(const Grid& grid) {
  const auto rule = [](const FloatCell& u, const FloatCell& lap, const float* p) -> FloatCell {
    const float a = u[0], b = u[1];
    return {a + p[0] * (p[3] * (16 - a * b) + p[1] * lap[0]),
            b + p[0] * std::max(-b, p[3] * (a * b - b - 12) + p[2] * lap[1])};
  };
  return {"turing",      "simulation/rules/turing.cl", rule, {0.1, 0.25, 0.0625, 0.0625}, {{4, 3, 5}, {4, 3, 5}}, grid,
          Edge::wrapped, laplacian_for<float>(grid)};
}

inline Lattice<float> heat_equation(const Grid& grid) {
  const auto rule = [](const FloatCell& u, const FloatCell& lap, const float* p) -> FloatCell {
    return {u[0] + p[0] * lap[0]};
  };
  return {"heat",        "simulation/rules/heat.cl", rule, {0.1}, {{0, 0.8, 1}}, grid,
          Edge::clamped, laplacian_for<float>(grid)};
}

// The stencil counts the eight neighbours.
inline Lattice<float> game_of_life(const Grid& grid) {
  const auto rule = [](const FloatCell& u, const FloatCell& count, const float*) -> FloatCell {
    const float neighbours = std::rint(count[0]);
    return {neighbours == 3 || (neighbours == 2 && std::rint(u[0]) == 1) ? 1.0F : 0.0F};
  };
  return {"life", "simulation/rules/life.cl", rule, {}, {{0, 0, 1, 2}}, grid, Edge::wrapped, {0, 1, 1, 0, 1}};
}

}  // namespace clq
