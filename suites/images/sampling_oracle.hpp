// What the specification's formulas give for a sampled read, worked out on the host.
#pragma once

#include <cmath>

#include "samplers.hpp"

namespace clq {

// The axes along which a sampler filters. The next one, if the image is an array, picks the layer.
inline size_t filtered_axes(cl_mem_object_type type) {
  if (type == CL_MEM_OBJECT_IMAGE3D) return 3;
  return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? 2 : 1;
}

// Channels from 0 to 1, with no period along any axis.
inline std::vector<cl_float> speckled_pixels(const Triple& size) {
  std::vector<cl_float> channels = numbered_pixels(size);
  for (cl_float& channel : channels) channel = std::fmod(channel * channel * 37, 563.0F) / 563;
  return channels;
}

// The pixel that index `i` stands for along an axis, or -1 for the border.
inline int addressed_pixel(int i, int size, cl_addressing_mode mode) {
  const int in_period = (i % (2 * size) + 2 * size) % (2 * size);
  if (mode == CL_ADDRESS_REPEAT) return in_period % size;
  if (mode == CL_ADDRESS_MIRRORED_REPEAT) return std::min(in_period, 2 * size - 1 - in_period);
  return mode == CL_ADDRESS_CLAMP && (i < 0 || i >= size) ? -1 : std::clamp(i, 0, size - 1);
}

// One channel at an unnormalised point. Starts from the last axis, with `row` as the pixels' index so far.
inline float sampled_channel(const float* channel, const ImageShape& shape, const SamplerModes& modes,
                             const float* point, int axis = 2, int row = 0) {
  if (axis < 0) return channel[4 * row];
  const int size = shape.size[axis];
  const auto at = [&](float place) {
    const int i = addressed_pixel(std::floor(place), size, modes.addressing);
    return i < 0 ? 0 : sampled_channel(channel, shape, modes, point, axis - 1, row * size + i);
  };
  if (modes.filter == CL_FILTER_NEAREST || axis >= int(filtered_axes(shape.type))) return at(point[axis]);
  const float low = point[axis] - 0.5F;
  return std::lerp(at(low), at(low + 1), low - std::floor(low));
}

// What even the coarsest filter comes within, for weights that are quarters.
constexpr float coarse_filter_error = 0.05F;

inline void expect_colours_near(const std::string& what, const std::vector<cl_float>& observed,
                                const std::vector<cl_float>& expected, float tolerance) {
  const Checking checking(
      {"the channels", number_type<cl_float>(), observed.data(), expected.data(), expected.size(), tolerance});
  for (size_t i = 0; i < expected.size(); ++i) {
    expect(std::abs(observed.at(i) - expected[i]) <= tolerance,
           text("channel ", i % 4, " of point ", i / 4, " to be ", expected[i], " ", what), text(observed[i]));
  }
}

// Unnormalised points inside and up to one size outside, each a quarter of a pixel from an edge.
// `images.array-layer-selection` owns layers beside normalised coordinates.
inline std::vector<cl_float> test_points(const ImageShape& shape, const SamplerModes& modes) {
  constexpr size_t count = 96;
  std::vector<cl_float> points(4 * count);
  for (size_t i = 0; i < points.size(); ++i) {
    const size_t point = i / 4;
    const size_t axis = i % 4;
    const size_t size = axis < 3 ? shape.size[axis] : 1;
    if (axis >= filtered_axes(shape.type)) {
      points[i] = modes.normalized ? 0 : point % size;
      continue;
    }
    points[i] = std::fmod(point * 5.5F + axis, 3.0F * size) - size + 0.25F;
    if (modes.addressing == CL_ADDRESS_NONE) points[i] = std::max(0.75F, std::min(points[i], size - 0.75F));
  }
  return points;
}

inline std::vector<cl_float> in_sampler_units(std::vector<cl_float> points, const ImageShape& shape,
                                              const SamplerModes& modes) {
  for (size_t i = 0; i < points.size(); ++i) {
    if (modes.normalized && i % 4 < filtered_axes(shape.type)) points[i] /= shape.size[i % 4];
  }
  return points;
}

// Samples a speckled image of each case's type, in its modes.
inline void expect_sampling(const Gpu& gpu, const CaseTable<std::pair<ImageShape, SamplerModes>>& cases,
                            const std::string& options = "") {
  PointSamplers kernels{options};
  cases.each([&](const ImageShape& shape, const SamplerModes& modes) {
    skip_without_image_type(gpu, shape.type);
    skip_without_sampler_modes(gpu, modes);
    const auto pixels = speckled_pixels(shape.size);
    const auto points = test_points(shape, modes);
    std::vector<cl_float> expected(points.size());
    for (size_t i = 0; i < points.size(); ++i) {
      const size_t channel = i % 4;
      expected[i] = sampled_channel(&pixels[channel], shape, modes, &points[i - channel]);
    }
    const cl::Kernel& kernel = kernels.suiting(gpu, shape.type);
    const AnyImage image = image_holding(gpu, shape, rgba_floats, pixels);
    const auto observed = colours_at(gpu, kernel, image, modes, in_sampler_units(points, shape, modes));
    const float tolerance = modes.filter == CL_FILTER_LINEAR ? coarse_filter_error : 0;
    expect_colours_near("with " + sampler_literal(modes), observed, expected, tolerance);
  });
}

}  // namespace clq
