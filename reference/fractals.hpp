// The host oracles of the fractals. They are templates so that a test can run them on numbers that err as much as the
// specification allows.
#pragma once

#include <algorithm>
#include <array>

#include "grid.hpp"

namespace clq {

// A window on the complex plane. Its corner and pitch are short binary fractions, so every pixel's place is exact.
struct EscapeView {
  float left, top, width;
  bool julia;
  float real, imaginary;  // The constant of a Julia set.
  int limit;
  Leeway inexact;  // For a device that does not round to nearest.
};

inline const EscapeView seahorse_valley{-0.875, -0.25, 0.25, false, 0, 0, 100, {0, 0.02}};
inline const EscapeView dragon_julia{-2, -1.5, 4, true, -0.8, 0.156, 100, {0, 0.02}};

// `grid.x` is one more than a power of two.
template <class Real>
Samples escape_times(const EscapeView& view, const Grid& grid) {
  const float pitch = view.width / float(grid.x - 1);
  Samples counts;
  for (int at = 0; at < grid.cells(); ++at) {
    const int column = at % grid.x, row = at / grid.x;
    Real x = view.left + pitch * float(column), y = view.top + pitch * float(row);
    const Real cx = view.julia ? Real(view.real) : x, cy = view.julia ? Real(view.imaginary) : y;
    int count = 0;
    for (; count < view.limit && x * x + y * y <= 4; ++count) {
      const Real next_x = x * x - y * y + cx;
      y = (x + x) * y + cy, x = next_x;
    }
    counts.push_back(count);
  }
  return counts;
}

inline const Leeway mandelbulb_leeway{1.0 / 512, 0.005};

template <class Real>
std::array<Real, 2> eighth_power(Real x, Real y) {
  for (int squarings = 0; squarings < 3; ++squarings) {
    const Real next_x = x * x - y * y;
    y = (x + x) * y, x = next_x;
  }
  return {x, y};
}

template <class Real>
Real distance_to_bulb(Real cx, Real cy, Real cz) {
  using std::log, std::sqrt;
  Real x = cx, y = cy, z = cz, slope = 1, r = sqrt(x * x + y * y + z * z);
  for (int i = 0; i < 5 && r <= 2; ++i) {
    const Real cube = r * r * r, rho = sqrt(x * x + y * y) + 1e-6F;
    slope = cube * cube * r * slope * 8 + 1;
    const auto around = eighth_power(x / rho, y / rho), down = eighth_power(z, rho);
    x = down[1] * around[0] + cx, y = down[1] * around[1] + cy, z = down[0] + cz;
    r = sqrt(x * x + y * y + z * z);
  }
  return log(r + 1e-6F) * r * 0.5F / slope;
}

// Seen from (2, 2, 2). A pixel that hits holds the light that reaches it, how open the surface is, and its nearness.
template <class Real>
Samples mandelbulb_picture(const Grid& grid) {
  using std::sqrt;
  Samples picture;
  for (int at = 0; at < grid.cells(); ++at) {
    const Real u = Real(float(2 * (at % grid.x) + 1 - grid.x)) / float(grid.y) * 0.36F;
    const int row = at / grid.x;
    const Real v = Real(float(grid.y - 1 - 2 * row)) / float(grid.y) * 0.36F, size = sqrt(u * u + v * v + 1);
    const Real dx = (u * -0.70711F + v * -0.40825F + -0.57735F) / size;
    const Real dy = (u * 0.70711F + v * -0.40825F + -0.57735F) / size, dz = (v * 0.8165F + -0.57735F) / size;
    Real t = 2.2F, gap = 1;
    for (int i = 0; i < 64 && t <= 4.7F && 0.002F <= gap; ++i) {
      gap = distance_to_bulb(dx * t + 2, dy * t + 2, dz * t + 2), t = t + gap;
    }
    const Real x = dx * t + 2, y = dy * t + 2, z = dz * t + 2;
    const Real light = distance_to_bulb(x + 0.012F, y, z + 0.016F) * 50;
    const Real open = distance_to_bulb(x * 1.05F, y * 1.05F, z * 1.05F) * 20;
    for (const Real value : {light, open, (Real(4.7F) - t) * 0.4F}) {
      picture.push_back(t <= 4.7F ? std::clamp(float(value), 0.0F, 1.0F) : 0);
    }
  }
  return picture;
}

}  // namespace clq
