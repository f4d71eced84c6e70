// The colours that stored pixels stand for, by the specification's conversion rules.
#pragma once

#include <bit>
#include <cmath>

#include "format_layout.hpp"

namespace clq {

inline cl_uint bit_field(const cl_uchar* pixel, int first, int bits) {
  cl_uint field = 0;
  for (int i = 0; i < bits; ++i) {
    const int place = first + i;
    field |= ((pixel[place / 8] >> (place % 8)) & 1U) << i;
  }
  return field;
}

// For a normal number.
inline double value_of_half(cl_uint raw) {
  constexpr int fraction_bits = 10;
  constexpr int bias = 15;
  constexpr cl_uint leading_one = 1 << fraction_bits;
  const int exponent = int((raw >> fraction_bits) & 0x1F) - bias;
  const double magnitude = std::ldexp(leading_one + raw % leading_one, exponent - fraction_bits);
  return (raw & 0x8000) != 0 ? -magnitude : magnitude;
}

inline double linear_from_srgb(double level) {
  return level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
}

// What a channel's bits stand for. `nudge` moves an unsigned normalised one by so many steps.
inline double channel_value(const Layout& layout, size_t channel, cl_uint raw, double nudge) {
  const int bits = layout.bits[channel];
  const double range = std::ldexp(1, bits);
  const double as_signed = raw < range / 2 ? raw : raw - range;
  const double as_unit = (raw + nudge) / (range - 1);
  if (is_srgb(layout) && layout.channels[channel] != 'A') return linear_from_srgb(as_unit);
  switch (layout.number) {
    case Number::snorm:
      return std::max(-1.0, as_signed / (range / 2 - 1));
    case Number::unorm:
      return as_unit;
    case Number::signed_integer:
      return as_signed;
    case Number::unsigned_integer:
      return raw;
    case Number::floating:
      break;
  }
  return bits == 32 ? std::bit_cast<float>(raw) : value_of_half(raw);
}

// The components of a colour that a channel sets.
inline std::string components_set_by(char channel) {
  if (channel == 'I') return "RGBA";
  if (channel == 'L') return "RGB";
  if (channel == 'D') return "R";
  return {channel};
}

// Red, green, blue and alpha of each pixel.
inline std::vector<double> colours_of(const Layout& layout, const std::vector<cl_uchar>& bytes, double nudge = 0) {
  const std::string components = "RGBA";
  std::vector<double> colours;
  for (size_t start = 0; start < bytes.size(); start += layout.bytes) {
    std::array<double, 4> colour{0, 0, 0, 1};
    int first_bit = 0;
    for (size_t channel = 0; channel < layout.bits.size(); ++channel) {
      const cl_uint raw = bit_field(&bytes[start], first_bit, layout.bits[channel]);
      first_bit += layout.bits[channel];
      for (const char component : components_set_by(layout.channels[channel])) {
        colour[components.find(component)] = channel_value(layout, channel, raw, nudge);
      }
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
