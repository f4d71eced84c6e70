#include "png.hpp"

#include <cstdlib>
#include <memory>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

namespace clq {
namespace {

std::string base64(const unsigned char* bytes, int size) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string encoded;
  for (int at = 0; at < size; at += 3) {
    unsigned group = 0;
    for (int i = 0; i < 3; ++i) group = group << 8 | (at + i < size ? bytes[at + i] : 0);
    for (int i = 0; i < 4; ++i) encoded += at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return encoded;
}

}  // namespace

std::string base64_png(int width, int height, const std::vector<unsigned char>& rgb) {
  int size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> png(
      stbi_write_png_to_mem(rgb.data(), 0, width, height, 3, &size), std::free);
  return base64(png.get(), size);
}

}  // namespace clq
