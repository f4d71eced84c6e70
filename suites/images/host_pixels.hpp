// Boxes of pixels in host memory, RGBA floats by default: what transfers, copies and maps are checked against.
#pragma once

#include <cstring>

#include "image_types.hpp"

namespace clq {

constexpr size_t pixel_bytes = 4 * sizeof(cl_float);

struct Box {
  Triple origin, size;
};

// A box that touches no side of the image, along the axes that it has.
inline Box inner_box(const Triple& whole) {
  Box box{{2, 0, 0}, {whole[0] - 3, 1, 1}};
  for (const size_t axis : {1, 2}) {
    if (whole[axis] == 1) continue;
    box.origin[axis] = 1;
    box.size[axis] = whole[axis] - 2;
  }
  return box;
}

// The first pixel of a box, and the bytes from it to its neighbours along y and z.
struct PixelGrid {
  void* first;
  size_t row, slice;
  size_t pixel = pixel_bytes;
};

template <class Channel>
PixelGrid grid_in(std::vector<Channel>& channels, const Triple& whole, const Triple& origin = {},
                  size_t per_pixel = 4) {
  const size_t first = (origin[2] * whole[1] + origin[1]) * whole[0] + origin[0];
  const size_t pixel = per_pixel * sizeof(Channel);
  return {&channels[per_pixel * first], whole[0] * pixel, whole[0] * whole[1] * pixel, pixel};
}

inline void copy_pixels(const PixelGrid& from, const PixelGrid& to, const Triple& size) {
  for (size_t z = 0; z < size[2]; ++z) {
    for (size_t y = 0; y < size[1]; ++y) {
      const auto row = [&](const PixelGrid& in) { return static_cast<char*>(in.first) + y * in.row + z * in.slice; };
      std::memcpy(row(to), row(from), size[0] * from.pixel);
    }
  }
}

// The layers of a 1D array lie along y, yet the calls take the distance between them as a slice pitch.
inline size_t slice_pitch_of(const PixelGrid& grid, cl_mem_object_type type) {
  if (type == small_1d_array.type) return grid.row;
  return has_slices(type) ? grid.slice : 0;
}

// The pixels of a box of a numbered image, tightly packed.
inline std::vector<cl_float> numbered_box(const Triple& whole, const Box& box) {
  std::vector<cl_float> all = numbered_pixels(whole);
  std::vector<cl_float> part(4 * pixels_in(box.size));
  copy_pixels(grid_in(all, whole, box.origin), grid_in(part, box.size), box.size);
  return part;
}

// The image was numbered. It should be so still, but for `box`, which should hold these tightly packed pixels.
inline void expect_patched(const Gpu& gpu, const AnyImage& image, const Box& box, std::vector<cl_float> patch) {
  auto expected = numbered_pixels(image.size);
  copy_pixels(grid_in(patch, box.size), grid_in(expected, image.size, box.origin), box.size);
  expect_values("the image's channels", image_contents<cl_float>(gpu, image), expected);
}

}  // namespace clq
