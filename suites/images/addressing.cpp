// Which pixel a coordinate names: addressing modes, and the layers of arrays.
#include "probe.hpp"
#include "sampling_oracle.hpp"

namespace clq {
namespace {

// A kernel with one sampler declared for each of these modes. Each sampler has its own run of points.
std::string with_declared_samplers(const std::vector<SamplerModes>& all) {
  std::string samplers, reads;
  for (size_t i = 0; i < all.size(); ++i) {
    samplers += text("__constant sampler_t s", i, " = ", sampler_literal(all[i]), ";\n");
    reads += text("  *point = read_imagef(image, s", i, ", (*point).xy);\n  point += get_global_size(0);\n");
  }
  return samplers + "kernel void k(global float4* points, __read_only image2d_t image) {\n" +
         "  global float4* point = points + get_global_id(0);\n" + reads + "}";
}

std::vector<cl_float> plane_points(const SamplerModes& modes) {
  return in_sampler_units(test_points(small_2d, modes), small_2d, modes);
}

// What one program reads through each of these samplers, by the sampler's literal.
std::map<std::string, std::vector<cl_float>> read_with_declared(const Gpu& gpu, const AnyImage& image,
                                                                const std::vector<SamplerModes>& all) {
  if (all.empty()) return {};
  std::vector<cl_float> points;
  for (const SamplerModes& modes : all) std::ranges::copy(plane_points(modes), std::back_inserter(points));
  const size_t run = points.size() / all.size();
  const auto colours = gpu.run(gpu.kernel(with_declared_samplers(all)), points, run / 4, 1, image);
  std::map<std::string, std::vector<cl_float>> by_sampler;
  for (size_t i = 0; i < all.size(); ++i) {
    const auto first = colours.begin() + i * run;
    by_sampler[sampler_literal(all[i])].assign(first, first + run);
  }
  return by_sampler;
}

struct LayerRead {
  cl_bool normalized;
  cl_float layer;
};

Cases<LayerRead> layer_reads() {
  Cases<LayerRead> cases;
  for (const cl_bool normalized : {CL_FALSE, CL_TRUE}) {
    for (const cl_float layer : {1.0F, 0.75F, 1.25F, 2.75F, -1.0F, 9.0F}) {
      cases.push_back({text("normalized=", normalized ? "TRUE" : "FALSE", ";layer=", layer), {normalized, layer}});
    }
  }
  return cases;
}

cl_float nearest_layer(const ImageShape& array, cl_float given) {
  const size_t layers = array.size[filtered_axes(array.type)];
  return std::clamp(std::rint(given), 0.0F, layers - 1.0F);
}

}  // namespace

// PoCL once ignored the clamp in read_imagef, and clvk could not sample a 3D image with unnormalised coordinates. The
// points are a quarter of a pixel from any edge, so the precision of normalised ones, which is left open, plays no
// part.
PROBE({.id = "images.nearest-addressing",
       .summary =
           "Nearest sampling picks the right pixel inside and outside each type of image, in every addressing mode",
       .spec = c_spec("addressing-and-filter-modes"),
       .rule = "A coordinate is scaled if it is normalised, rounded down, and clamped, repeated or mirrored.",
       .uses = {"read_imagef", "CLK_FILTER_NEAREST", "CL_FILTER_NEAREST"},
       .reports = {"https://github.com/pocl/pocl/pull/427", "https://github.com/google/clspv/issues/1202"},
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"}},
      combined(image_type_cases(), sampler_cases({CL_FILTER_NEAREST}))) {
  TRIGGER { expect_sampling(gpu, cases); }
}

// Stencils read one pixel past each side with integer coordinates, whose overloads have code of their own.
PROBE({.id = "images.integer-addressing",
       .summary = "Integer coordinates on either side of each type of image are clamped to its edge or its border",
       .spec = c_spec("addressing-and-filter-modes"),
       .rule = "A nearest sampler with unnormalised coordinates addresses integers as it does floats.",
       .uses = {"read_imagef", "CL_ADDRESS_CLAMP", "CL_ADDRESS_CLAMP_TO_EDGE"},
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"}},
      combined(image_type_cases(), Cases<SamplerModes>{sampler_case({CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE}),
                                                       sampler_case({CL_FALSE, CL_ADDRESS_CLAMP})})) {
  TRIGGER { expect_sampling(gpu, cases, "-DINTEGERS"); }
}

// The compiler decodes a declared sampler's bits, and the runtime a host sampler's fields: two tables to get wrong.
PROBE({.id = "images.declared-sampler-modes",
       .summary = "A sampler declared in the program reads as one made on the host does, in every mode",
       .spec = c_spec("samplers"),
       .rule = "The CLK_ constants mean the same coordinates, addressing and filtering as the host's CL_ ones.",
       .uses = {"sampler_t", "read_imagef"},
       .needs = {with_images, with_full_profile},
       .builds_on = {"images.sampler-argument"}},
      sampler_cases({CL_FILTER_NEAREST, CL_FILTER_LINEAR})) {
  TRIGGER {
    const AnyImage image = image_holding(gpu, small_2d, rgba_floats, speckled_pixels(small_2d.size));
    const auto with_argument = point_sampler(gpu, image.type);
    // A program for each filter stays well within any device's limit on samplers.
    std::map<std::string, std::vector<cl_float>> declared;
    for (const cl_filter_mode filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
      std::vector<SamplerModes> samplers;
      for (const auto& one : cases.chosen()) {
        if (one.param.filter == filter && has_sampler_modes(gpu, one.param)) samplers.push_back(one.param);
      }
      declared.merge(read_with_declared(gpu, image, samplers));
    }
    cases.each([&](const SamplerModes& modes) {
      skip_without_sampler_modes(gpu, modes);
      const auto expected = colours_at(gpu, with_argument, image, modes, plane_points(modes));
      expect_colours_near("as with a host sampler", declared.at(sampler_literal(modes)), expected, coarse_filter_error);
    });
  }
}

// A layer is rounded and clamped whatever the sampler says. PoCL 3.1 scales it too, with normalised coordinates.
PROBE({.id = "images.array-layer-selection",
       .summary = "A read of an image array picks the nearest layer, with normalised coordinates or without",
       .spec = c_spec("selecting-an-image-from-an-image-array"),
       .rule = "The layer is the coordinate rounded to the nearest integer and clamped. It is never normalised.",
       .uses = {"image1d_array_t", "image2d_array_t", "read_imagef"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.sampler-argument"},
       .workaround = "Sample arrays with unnormalised coordinates, and round and clamp the layer first."},
      combined(image_type_cases({small_1d_array, small_2d_array}), layer_reads())) {
  PointSamplers kernels;
  const auto picks_nearest = [&](const ImageShape& shape, const LayerRead& read) {
    skip_without_image_type(gpu, shape.type);
    const size_t axis = filtered_axes(shape.type);
    const size_t layer_pixels = pixels_in(shape.size) / shape.size[axis];
    std::vector<cl_float> point{0.05F, 0.05F, 0, 0};  // In the first pixel, whether it is normalised or not.
    point[axis] = read.layer;
    const cl::Kernel& kernel = kernels.suiting(gpu, shape.type);
    const auto colour = colours_at(gpu, kernel, numbered_image(gpu, shape), {read.normalized, CL_ADDRESS_CLAMP}, point);
    expect_equal("red", colour[0], 1 + 4 * nearest_layer(shape, read.layer) * layer_pixels);
  };
  TRIGGER { cases.each(picks_nearest); }
  WORKAROUND {
    cases.each([&](const ImageShape& shape, const LayerRead& read) {
      picks_nearest(shape, {CL_FALSE, nearest_layer(shape, read.layer)});
    });
  }
}

}  // namespace clq
