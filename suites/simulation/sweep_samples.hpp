// The operands of a sweep.
//
// In the common samplers, every fourth sample is a special value, and x and y go through all pairs of those. The others
// have magnitudes of all kinds, so that neighbouring lanes are unlike; none is denormal.
#pragma once

#include <array>
#include <random>

#include "lane_types.hpp"

namespace clq {

inline constexpr size_t sweep_samples = 1024;  // As SAMPLES in sweep.cl.

enum class Operand { x, y, z };

// What a sampler makes one value from.
struct Draw {
  const LaneType& type;
  size_t index;
  Operand operand;
  cl_ulong random;
};

using Sampler = Exact (*)(const Draw&);

// The arrays of x, y and z, one after the other. They depend on nothing else, so a case that runs alone sees the same.
inline std::vector<char> sampled_operands(const LaneType& type, Sampler sampler) {
  std::vector<char> bytes(3 * sweep_samples * type.bytes);
  std::mt19937_64 random;
  char* next = bytes.data();
  for (const Operand operand : {Operand::x, Operand::y, Operand::z}) {
    for (size_t place = 0; place < sweep_samples; ++place) {
      const size_t swap_within_four = (place / 4 + place / 64) % 4;  // So that the special values meet every lane.
      type.store(sampler({type, place ^ swap_within_four, operand, random()}), next);
      next += type.bytes;
    }
  }
  return bytes;
}

using SpecialValues = std::array<Exact, 16>;

inline bool is_special(const Draw& draw) { return draw.index % 4 == 3; }

// x goes round the values, y slips one further after each round, and z takes any.
inline Exact special_sample(const Draw& draw, const SpecialValues& values) {
  if (draw.operand == Operand::z) return values[draw.random % values.size()];
  const size_t step = draw.index / 4;
  const size_t slip = draw.operand == Operand::y ? step / values.size() : 0;
  return values[(step + slip) % values.size()];
}

// Between -1 and 1.
inline Exact signed_fraction(const Draw& draw) { return std::ldexp(Exact(cl_long(draw.random)), -63); }

enum class Magnitude { below_one, near_one, any, below_ten, of_an_exponent, whole_or_half, moderate, count };

// The kinds take turns, and those of y and z slip against that of x so that all pairs of kinds meet.
inline Magnitude magnitude_of(size_t index, Operand operand) {
  const size_t ordinary_before = index - index / 4;
  const size_t slip = size_t(operand) * (index / 32);
  return Magnitude((ordinary_before + slip) % size_t(Magnitude::count));
}

inline Exact real_sample(const Draw& draw) {
  if (is_special(draw)) {
    const Exact least = draw.type.least_normal();
    const Exact most = draw.type.highest;
    return special_sample(draw,
                          {0, -0.0, 1, -1, 0.5, -0.5, 2, -2, 3, -2.5, least, most, -most, INFINITY, -INFINITY, NAN});
  }
  constexpr int moderate_exponents = 28;
  const int top = draw.type.top_exponent();
  const int exponent = int(draw.random % (2 * top)) + 1 - top;
  const Exact fraction = signed_fraction(draw);
  const Exact significand = std::copysign(1, fraction) + fraction;
  switch (magnitude_of(draw.index, draw.operand)) {
    case Magnitude::below_one:
      return fraction;
    case Magnitude::near_one:
      return 1 + fraction / 1024;
    case Magnitude::any:
      return std::ldexp(significand, exponent);
    case Magnitude::below_ten:
      return 10 * fraction;
    case Magnitude::of_an_exponent:
      return top * fraction;
    case Magnitude::whole_or_half:
      return std::round(200 * fraction) / 2;
    default:
      return std::ldexp(significand, exponent % moderate_exponents);
  }
}

// y is a whole number: mostly from -8 to 7, and else up to twice the type's top exponent, or more where x is near 1.
inline Exact whole_y_sample(const Draw& draw) {
  if (draw.operand != Operand::y) return real_sample(draw);
  if (is_special(draw) || draw.index % 5 > 1) return int(draw.index / 64) - 8;
  const bool x_is_near_one = magnitude_of(draw.index, Operand::x) == Magnitude::near_one;
  const int limit = x_is_near_one ? 60000 : 2 * draw.type.top_exponent();
  return int(draw.random % (2 * limit)) - limit;
}

// Sixty-fourths between -1 and 1, or 0 and 1 for z, so that sums and products of them need no rounding.
inline Exact short_fraction(const Draw& draw) {
  if (draw.operand == Operand::z) return int(draw.random % 65) / Exact(64);
  return (int(draw.random % 129) - 64) / Exact(64);
}

// A value beyond the type wraps as it is stored.
inline Exact integer_sample(const Draw& draw) {
  const LaneType& type = draw.type;
  const int length = 8 * type.bytes;
  if (is_special(draw)) {
    const Exact bits = length;
    const Exact root = std::exp2(bits / 2);
    const Exact half = std::floor(type.highest / 2);
    return special_sample(draw, {0, 1, 2, -1, -2, bits - 1, bits, bits + 1, root - 1, root, -root, half, half + 1,
                                 type.lowest + 1, type.lowest, type.highest});
  }
  if (draw.index % 4 == 0) return Exact(draw.random);
  const cl_ulong bits_kept = draw.random % length;
  return Exact(cl_long(draw.random) >> (63 - bits_kept));
}

}  // namespace clq
