// The host's results for the math built-ins that C lacks or defines otherwise, for any floating-point type.
#pragma once

#include "sweep_formulas.hpp"

namespace clq {

inline Exact exact_pow(const Lane& a) { return std::pow(a.x, a.y); }

inline Exact exact_powr(const Lane& a) {
  const bool indeterminate = ((a.x == 0 || std::isinf(a.x)) && a.y == 0) || (a.x == 1 && std::isinf(a.y));
  return a.x < 0 || indeterminate || std::isunordered(a.x, a.y) ? NAN : std::pow(std::abs(a.x), a.y);
}

inline Exact exact_rootn(const Lane& a) {
  const bool odd = std::fmod(a.y, 2) != 0;
  if (a.y == 0 || (a.x < 0 && !odd)) return NAN;
  return std::copysign(std::pow(std::abs(a.x), 1 / a.y), odd ? a.x : 1);
}

inline Exact exact_rsqrt(const Lane& a) { return a.x == 0 ? any_result : 1 / std::sqrt(a.x); }

inline Exact exact_sinpi(const Lane& a) {
  const Exact turn = std::remainder(a.x, 2);
  const Exact folded = std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return folded == 0 ? std::copysign(0, a.x) : std::sin(exact_pi * folded);
}

inline Exact exact_cospi(const Lane& a) { return std::sin(exact_pi * (0.5 - std::abs(std::remainder(a.x, 2)))); }

inline Exact exact_remainder(const Lane& a) { return std::remainder(a.x, a.y); }

inline Exact exact_fmin(const Lane& a) { return a.x == 0 && a.y == 0 ? either_zero : std::fmin(a.x, a.y); }

inline Exact exact_fmax(const Lane& a) { return a.x == 0 && a.y == 0 ? either_zero : std::fmax(a.x, a.y); }

inline Exact exact_minmag(const Lane& a) {
  if (std::abs(a.x) < std::abs(a.y)) return a.x;
  if (std::abs(a.y) < std::abs(a.x)) return a.y;
  return exact_fmin(a);
}

inline Exact exact_maxmag(const Lane& a) {
  if (std::abs(a.x) > std::abs(a.y)) return a.x;
  if (std::abs(a.y) > std::abs(a.x)) return a.y;
  return exact_fmax(a);
}

inline Exact exact_copysign(const Lane& a) { return std::isnan(a.y) ? any_result : std::copysign(a.x, a.y); }

inline Exact exact_modf(const Lane& a) { return std::copysign(std::isinf(a.x) ? 0 : a.x - std::trunc(a.x), a.x); }

}  // namespace clq
