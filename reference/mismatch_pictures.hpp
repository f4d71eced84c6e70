// Pictures of one plane of a result: expected, observed, and where they differ.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <utility>

#include "grid.hpp"

namespace clq {

struct MismatchPictures {
  int width = 0, height = 0;
  std::vector<unsigned char> expected, observed, difference;  // Three bytes a pixel.
};

// Fits the plane into 256 pixels a side, keeping its shape but for making a thin strip tall enough to see.
inline std::pair<int, int> picture_size(const Grid& plane) {
  constexpr int longest = 256, shortest = 16;
  const int side = std::max(plane.x, plane.y);
  return {std::max(shortest, plane.x * longest / side), std::max(shortest, plane.y * longest / side)};
}

// The greatest difference among the cells that one pixel stands for, so that shrinking hides no wrong cell.
inline double worst_difference(const Grid& plane, const double* expected, const double* observed,
                               std::pair<int, int> columns, std::pair<int, int> rows) {
  double worst = 0;
  for (int y = rows.first; y < rows.second; ++y) {
    for (int at = (y * plane.x + columns.first) * plane.channels; at < (y * plane.x + columns.second) * plane.channels;
         ++at) {
      const double apart = std::abs(observed[at] - expected[at]);
      worst = std::max(worst, std::isnan(apart) ? std::numeric_limits<double>::infinity() : apart);
    }
  }
  return worst;
}

// Both results are drawn on the expected one's scale, and what is not a number is magenta. The difference is black
// where it is within `distance`, and elsewhere runs from red to yellow at its greatest.
inline MismatchPictures draw_mismatch(const Grid& plane, const double* expected, const double* observed,
                                      double distance) {
  const auto range = std::ranges::minmax(std::span(expected, size_t(plane.cells()) * plane.channels));
  const auto paint = [&](std::vector<unsigned char>& picture, const double* cell) {
    const bool numbers = std::none_of(cell, cell + plane.channels, [](double value) { return std::isnan(value); });
    for (int colour = 0; colour < 3; ++colour) {
      const double level =
          (cell[plane.channels == 3 ? colour : 0] - range.min) / std::max(range.max - range.min, 1e-30);
      picture.push_back(static_cast<unsigned char>(255 * (numbers ? std::clamp(level, 0.0, 1.0) : colour != 1)));
    }
  };
  const auto covered = [](int pixel, int pixels, int cells) {
    const int first = pixel * cells / pixels;
    return std::pair(first, std::max(first + 1, (pixel + 1) * cells / pixels));
  };

  const auto [width, height] = picture_size(plane);
  const double greatest = worst_difference(plane, expected, observed, {0, plane.x}, {0, plane.y});
  MismatchPictures pictures{width, height};
  for (int pixel = 0; pixel < width * height; ++pixel) {
    const auto columns = covered(pixel % width, width, plane.x), rows = covered(pixel / width, height, plane.y);
    const int at = (rows.first * plane.x + columns.first) * plane.channels;
    paint(pictures.expected, expected + at);
    paint(pictures.observed, observed + at);
    const double apart = worst_difference(plane, expected, observed, columns, rows);
    const double heat = apart <= distance ? 0 : apart < greatest ? apart / greatest : 1;
    for (const double level : {apart > distance ? 1.0 : 0.0, heat, 0.0}) {
      pictures.difference.push_back(static_cast<unsigned char>(255 * level));
    }
  }
  return pictures;
}

}  // namespace clq
