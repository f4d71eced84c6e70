// How each image format keeps a pixel in memory.
#pragma once

#include "image_types.hpp"

namespace clq {

enum class Number { snorm, unorm, signed_integer, unsigned_integer, floating };

struct Layout {
  cl_image_format format;
  std::string name;       // As a case's id.
  std::string channels;   // From the lowest bits up, with I for intensity, L for luminance and D for depth.
  std::vector<int> bits;  // Of each channel.
  Number number;
  size_t bytes;
};

inline bool is_packed(const Layout& layout) { return layout.bits[0] % 8 != 0; }

inline bool is_srgb(const Layout& layout) {
  return layout.format.image_channel_order == CL_sRGBA || layout.format.image_channel_order == CL_sBGRA;
}

struct ChannelOrder {
  cl_channel_order code;
  const char* name;
  const char* channels;
};

// The formats whose channels are all alike, and fill whole bytes.
inline std::vector<Layout> unpacked_layouts() {
  struct ChannelType {
    cl_channel_type code;
    const char* name;
    Number number;
    int bits;
  };
  const std::vector<ChannelOrder> orders{
      {CL_R, "R", "R"},
      {CL_A, "A", "A"},
      {CL_RG, "RG", "RG"},
      {CL_RA, "RA", "RA"},
      {CL_RGBA, "RGBA", "RGBA"},
      {CL_BGRA, "BGRA", "BGRA"},
      {CL_ARGB, "ARGB", "ARGB"},
      {CL_ABGR, "ABGR", "ABGR"},
      {CL_INTENSITY, "INTENSITY", "I"},
      {CL_LUMINANCE, "LUMINANCE", "L"},
      {CL_DEPTH, "DEPTH", "D"},
      {CL_sRGBA, "sRGBA", "RGBA"},
      {CL_sBGRA, "sBGRA", "BGRA"},
  };
  const std::vector<ChannelType> types{
      {CL_SNORM_INT8, "SNORM_INT8", Number::snorm, 8},
      {CL_SNORM_INT16, "SNORM_INT16", Number::snorm, 16},
      {CL_UNORM_INT8, "UNORM_INT8", Number::unorm, 8},
      {CL_UNORM_INT16, "UNORM_INT16", Number::unorm, 16},
      {CL_SIGNED_INT8, "SIGNED_INT8", Number::signed_integer, 8},
      {CL_SIGNED_INT16, "SIGNED_INT16", Number::signed_integer, 16},
      {CL_SIGNED_INT32, "SIGNED_INT32", Number::signed_integer, 32},
      {CL_UNSIGNED_INT8, "UNSIGNED_INT8", Number::unsigned_integer, 8},
      {CL_UNSIGNED_INT16, "UNSIGNED_INT16", Number::unsigned_integer, 16},
      {CL_UNSIGNED_INT32, "UNSIGNED_INT32", Number::unsigned_integer, 32},
      {CL_HALF_FLOAT, "HALF_FLOAT", Number::floating, 16},
      {CL_FLOAT, "FLOAT", Number::floating, 32},
  };
  std::vector<Layout> layouts;
  for (const ChannelOrder& order : orders) {
    const size_t count = std::string(order.channels).size();
    for (const ChannelType& type : types) {
      layouts.push_back({.format = {order.code, type.code},
                         .name = text("order=", order.name, ";type=", type.name),
                         .channels = order.channels,
                         .bits = std::vector<int>(count, type.bits),
                         .number = type.number,
                         .bytes = count * type.bits / 8});
    }
  }
  return layouts;
}

// The formats that keep three channels in one short or int.
inline std::vector<Layout> packed_layouts() {
  struct PackedType {
    cl_channel_type code;
    const char* name;
    std::vector<int> bits;
    size_t bytes;
  };
  const std::vector<ChannelOrder> orders{{CL_RGB, "RGB", "BGR"}, {CL_RGBx, "RGBx", "BGR"}};
  const std::vector<PackedType> types{
      {CL_UNORM_SHORT_565, "UNORM_SHORT_565", {5, 6, 5}, 2},
      {CL_UNORM_SHORT_555, "UNORM_SHORT_555", {5, 5, 5}, 2},
      {CL_UNORM_INT_101010, "UNORM_INT_101010", {10, 10, 10}, 4},
  };
  std::vector<Layout> layouts;
  for (const ChannelOrder& order : orders) {
    for (const PackedType& type : types) {
      layouts.push_back({.format = {order.code, type.code},
                         .name = text("order=", order.name, ";type=", type.name),
                         .channels = order.channels,
                         .bits = type.bits,
                         .number = Number::unorm,
                         .bytes = type.bytes});
    }
  }
  return layouts;
}

// CL_UNORM_INT_2_101010_EXT, in the one order that it has.
constexpr cl_image_format abgr_2_101010{CL_ABGR, 0x10E5};

// The formats that keep three colours of ten bits and an alpha of two in one int.
inline std::vector<Layout> two_bit_alpha_layouts() {
  return {{.format = {CL_RGBA, CL_UNORM_INT_101010_2},
           .name = "order=RGBA;type=UNORM_INT_101010_2",
           .channels = "ABGR",
           .bits = {2, 10, 10, 10},
           .number = Number::unorm,
           .bytes = 4},
          {.format = abgr_2_101010,
           .name = "order=ABGR;type=UNORM_INT_2_101010_EXT",
           .channels = "RGBA",
           .bits = {10, 10, 10, 2},
           .number = Number::unorm,
           .bytes = 4}};
}

// Every format with an agreed layout. That leaves out the formats of most extensions, and those with unused channels,
// whose size the specification's revisions disagree on.
inline const Cases<Layout>& image_format_cases() {
  static const Cases<Layout> all = [] {
    Cases<Layout> cases;
    for (const Layout& layout : unpacked_layouts()) cases.push_back({layout.name, layout});
    for (const Layout& layout : packed_layouts()) cases.push_back({layout.name, layout});
    for (const Layout& layout : two_bit_alpha_layouts()) cases.push_back({layout.name, layout});
    return cases;
  }();
  return all;
}

// For a format of that table.
inline Layout layout_of(const cl_image_format& format) {
  const auto matches = [&](const Case<Layout>& one) { return is_same_format(one.param.format, format); };
  return std::ranges::find_if(image_format_cases(), matches)->param;
}

// Zeroes, ones, lowest and highest signed values, and then noise. Floats are all normal numbers.
inline std::vector<cl_uchar> sample_bytes(const Layout& layout, size_t pixels) {
  struct Extreme {
    cl_uchar top_byte, other_bytes;
  };
  constexpr std::array<Extreme, 4> extremes{{{0x00, 0x00}, {0xFF, 0xFF}, {0x80, 0x00}, {0x7F, 0xFF}}};
  constexpr cl_uchar sign_and_low_bits = 0x8F;
  constexpr cl_uchar moderate_exponent = 0x38;  // In the top byte of a half, and of a float.
  const size_t channel_bytes = (layout.bits[0] + 7) / 8;
  std::vector<cl_uchar> bytes(pixels * layout.bytes);
  for (size_t i = 0; i < bytes.size(); ++i) {
    const bool is_top = (i + 1) % channel_bytes == 0;
    const size_t pixel = i / layout.bytes;
    if (pixel < extremes.size()) {
      bytes[i] = is_top ? extremes[pixel].top_byte : extremes[pixel].other_bytes;
    } else {
      bytes[i] = i * i * 29 % 251;
    }
    if (is_top && layout.number == Number::floating) bytes[i] = (bytes[i] & sign_and_low_bits) + moderate_exponent;
  }
  return bytes;
}

}  // namespace clq
