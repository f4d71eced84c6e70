// The host's results for conversions that name a direction of rounding.
#pragma once

#include "sweep_formulas.hpp"

namespace clq {

enum class Rounding { to_even, towards_zero, upwards, downwards };

// Rounds x to the result's type. For an integer type, the range is left to the caller.
template <Rounding Direction>
Exact converted(const Lane& a) {
  if (!std::isfinite(a.x) || a.x == 0) return a.x;
  const LaneType& to = a.result;
  const Exact ulp = to.ulp_at(a.x);
  const Exact units = std::abs(a.x) / ulp;
  const Rounding outwards = a.x > 0 ? Rounding::upwards : Rounding::downwards;
  Exact size = 0;
  if (Direction == Rounding::to_even) {
    size = std::rint(units) * ulp;
  } else if (Direction == outwards) {
    size = std::ceil(units) * ulp;
  } else {
    size = std::floor(units) * ulp;
    if (to.is_real()) size = std::min(size, to.highest);  // Rounding inwards never overflows.
  }
  if (size == 0 && to.is_real() && to.may_flush) return either_zero;
  return std::copysign(size, a.x);
}

struct ConversionMode {
  std::string suffix;
  Exact (*exact)(const Lane&) = nullptr;
};

inline std::vector<ConversionMode> rounding_modes() {
  return {{"_rte", converted<Rounding::to_even>},
          {"_rtz", converted<Rounding::towards_zero>},
          {"_rtp", converted<Rounding::upwards>},
          {"_rtn", converted<Rounding::downwards>}};
}

}  // namespace clq
