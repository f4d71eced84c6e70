// The colours that stored pixels stand for, by the specification's conversion rules.
#pragma once

#include <bit>
#include <cmath>

#include "format_layout.hpp"

namespace clq {

// The value of the channel that starts at bit `first`. `nudge` moves a normalised one by so many steps.
inline double channel_value(const Layout& layout, const cl_uchar* pixel, size_t channel, int first, double nudge) {
  const int bits = layout.bits[channel];
  cl_uint raw = 0;
  for (int i = 0; i < bits; ++i) raw |= (pixel[(first + i) / 8] >> (first + i) % 8 & 1U) << i;
  const double range = std::ldexp(1, bits), as_signed = raw < range / 2 ? raw : raw - range;
  const double unit = (raw + nudge) / (range - 1), half = std::ldexp(1024 + raw % 1024, int(raw >> 10 & 31) - 25);
  if (layout.srgb && channel < 3) return unit <= 0.04045 ? unit / 12.92 : std::pow((unit + 0.055) / 1.055, 2.4);
  const double floating = bits == 32 ? std::bit_cast<float>(raw) : std::copysign(half, as_signed);
  return std::array{std::max(-1.0, as_signed / (range / 2 - 1)), unit, as_signed, double(raw),
                    floating}[int(layout.number)];
}

// Red, green, blue and alpha of each pixel.
inline std::vector<double> colours_of(const Layout& layout, const std::vector<cl_uchar>& bytes, double nudge = 0) {
  std::vector<double> colours;
  for (size_t start = 0; start < bytes.size(); start += layout.bytes) {
    std::array<double, 4> colour{0, 0, 0, 1};
    for (int c = 0, first = 0; c < std::ssize(layout.bits); first += layout.bits[c++]) {
      const size_t kind = std::string("RGBALID").find(layout.channels[c]);
      std::fill_n(&colour[kind < 4 ? kind : 0], std::array{1, 1, 1, 1, 3, 4, 1}[kind],
                  channel_value(layout, &bytes[start], c, first, nudge));
    }
    colours.insert(colours.end(), colour.begin(), colour.end());
  }
  return colours;
}

inline bool is_integer(Number number) { return number == Number::signed_integer || number == Number::unsigned_integer; }

// Components as kernels and fills take them: the bits of a float, or of an integer.
inline std::vector<cl_uint> words_of(Number number, const std::vector<double>& components) {
  std::vector<cl_uint> words;
  words.reserve(components.size());
  for (const double x : components) words.push_back(is_integer(number) ? cl_long(x) : std::bit_cast<cl_uint>(float(x)));
  return words;
}

inline double component_of(Number number, cl_uint word) {
  if (!is_integer(number)) return std::bit_cast<float>(word);
  return number == Number::signed_integer ? double(cl_int(word)) : word;
}

}  // namespace clq
