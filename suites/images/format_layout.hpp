// How each image format keeps a pixel in memory.
#pragma once

#include "image_types.hpp"

namespace clq {

enum class Number { snorm, unorm, signed_integer, unsigned_integer, floating };

struct Layout {
  std::string name;
  std::string channels;   // From the lowest bits up, with I for intensity, L for luminance and D for depth.
  std::vector<int> bits;  // Of each channel.
  Number number;
  size_t bytes;
  bool srgb;
};

// Skips the formats of extensions, and those with unused channels, whose size the specification's revisions disagree
// on.
inline Layout layout_of(const cl_image_format& format) {
  const std::array orders{"R", "A", "RG",   "RA",    "RGB", "RGBA", "BGRA", "ARGB",  "INTENSITY", "LUMINANCE",
                          "",  "",  "RGBx", "DEPTH", "",    "",     "",     "sRGBA", "sBGRA",     "ABGR"};
  const std::array types{"SNORM_INT8",      "SNORM_INT16",      "UNORM_INT8",     "UNORM_INT16",  "UNORM_SHORT_565",
                         "UNORM_SHORT_555", "UNORM_INT_101010", "SIGNED_INT8",    "SIGNED_INT16", "SIGNED_INT32",
                         "UNSIGNED_INT8",   "UNSIGNED_INT16",   "UNSIGNED_INT32", "HALF_FLOAT",   "FLOAT"};
  const size_t o = format.image_channel_order - CL_R, t = format.image_channel_data_type - CL_SNORM_INT8;
  skip_unless(o < orders.size() && t < types.size() && *orders[o], "the format has no agreed layout");
  const std::string order = orders[o], name = order + "/" + types[t];
  const int bits = std::array{8, 16, 8, 16, 5, 5, 10, 8, 16, 32, 8, 16, 32, 16, 32}[t];
  const auto number = static_cast<Number>((t > 1) + (t > 6) + (t > 9) + (t > 12));
  skip_unless((bits % 8 != 0) == (order == "RGB" || order == "RGBx"), "the format has no agreed layout");
  if (bits % 8 != 0) return {name, "BGR", {bits, bits + (t == 4), bits}, number, bits == 5 ? 2U : 4U, false};
  const bool srgb = order[0] == 's';
  const std::string channels = order.substr(srgb, order.size() > 4 && !srgb ? 1 : 4);
  return {name, channels, std::vector(channels.size(), bits), number, channels.size() * bits / 8, srgb};
}

// Asks one question of each format that the device lists for this use.
inline void for_each_format(const Gpu& gpu, cl_mem_flags access, cl_mem_object_type type,
                            const std::function<void(const cl_image_format&, const Layout&)>& question) {
  Cases cases;
  for (const cl_image_format& format : listed_formats(gpu, access, type)) {
    try {
      const Layout layout = layout_of(format);
      cases.check(layout.name, [&] { question(format, layout); });
    } catch (const Skip&) {
      continue;
    }
  }
  cases.expect_all_held();
}

// Zeroes, ones, lowest and highest signed values, and then noise. Floats are all normal numbers.
inline std::vector<cl_uchar> sample_bytes(const Layout& layout, size_t pixels) {
  std::vector<cl_uchar> bytes(pixels * layout.bytes);
  for (size_t i = 0; i < bytes.size(); ++i) {
    const bool top = (i + 1) % ((layout.bits[0] + 7) / 8) == 0;
    const size_t pixel = i / layout.bytes;
    bytes[i] = pixel < 4 ? (pixel % 2 * 0xFF) ^ (top && pixel > 1 ? 0x80 : 0) : i * i * 29 % 251;
    if (top && layout.number == Number::floating) bytes[i] = (bytes[i] & 0x8F) + 0x38;
  }
  return bytes;
}

}  // namespace clq
