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

}  // namespace

// PoCL once ignored the clamp in read_imagef, and clvk could not sample a 3D image with unnormalised coordinates. The
// points are a quarter of a pixel from any edge, so the precision of normalised ones, which is left open, plays no
// part.
PROBE({.id = "images.nearest-addressing",
       .summary =
           "Nearest sampling picks the right pixel inside and outside each type of image, in every addressing mode",
       .spec = c_spec("addressing-and-filter-modes"),
       .rule = "A coordinate is scaled if it is normalised, rounded down, and clamped, repeated or mirrored.",
       .reports = {"https://github.com/pocl/pocl/pull/427", "https://github.com/google/clspv/issues/1202"},
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"}}) {
  TRIGGER { expect_sampling_by_type(gpu, CL_FILTER_NEAREST); }
}

// The compiler decodes a declared sampler's bits, and the runtime a host sampler's fields: two tables to get wrong.
PROBE({.id = "images.declared-sampler-modes",
       .summary = "A sampler declared in the program reads as one made on the host does, in every mode",
       .spec = c_spec("samplers"),
       .rule = "The CLK_ constants mean the same coordinates, addressing and filtering as the host's CL_ ones.",
       .needs = {with_images, with_full_profile},
       .builds_on = {"images.sampler-argument"}}) {
  TRIGGER {
    const AnyImage image = image_holding(gpu, small_2d, rgba_floats, speckled_pixels(small_2d.size));
    const auto with_argument = point_sampler(gpu, image.type);
    Cases cases;
    for (const cl_filter_mode filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
      const auto all = valid_modes(gpu, filter);
      const auto points_for = [](const auto& modes) {
        return in_sampler_units(test_points(small_2d, modes), small_2d, modes);
      };
      std::vector<cl_float> points;
      for (const auto& modes : all) std::ranges::copy(points_for(modes), std::back_inserter(points));
      const size_t run = points.size() / all.size();
      const auto colours = gpu.run(gpu.kernel(with_declared_samplers(all)), points, run / 4, 1, image);
      for (size_t i = 0; i < all.size(); ++i) {
        cases.check(sampler_literal(all[i]), [&] {
          expect_colours_near("as with a host sampler", {&colours[i * run], &colours[i * run] + run},
                              colours_at(gpu, with_argument, image, all[i], points_for(all[i])), 0.05F);
        });
      }
    }
    cases.expect_all_held();
  }
}

// A layer is rounded and clamped whatever the sampler says. PoCL 3.1 scales it too, with normalised coordinates.
PROBE({.id = "images.array-layer-selection",
       .summary = "A read of an image array picks the nearest layer, with normalised coordinates or without",
       .spec = c_spec("selecting-an-image-from-an-image-array"),
       .rule = "The layer is the coordinate rounded to the nearest integer and clamped. It is never normalised.",
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.sampler-argument"},
       .workaround = "Sample arrays with unnormalised coordinates, and round and clamp the layer first."}) {
  const auto picks = [&](const std::vector<cl_bool>& normalizations, bool prepared) {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      skip_unless(shape.type == small_1d_array.type || shape.type == small_2d_array.type, "not an array");
      const size_t axis = filtered_axes(shape.type), layer_pixels = pixels_in(shape.size) / shape.size[axis];
      const auto kernel = point_sampler(gpu, shape.type);
      for (const cl_bool normalized : normalizations) {
        for (const cl_float given : {1.0F, 0.75F, 1.25F, 2.75F, -1.0F, 9.0F}) {
          const cl_float layer = std::clamp(std::rint(given), 0.0F, shape.size[axis] - 1.0F);
          std::vector<cl_float> point{0.05F, 0.05F, 0, 0};
          point[axis] = prepared ? layer : given;
          const auto colour =
              colours_at(gpu, kernel, numbered_image(gpu, shape), {normalized, CL_ADDRESS_CLAMP}, point);
          expect_equal(text("red at layer ", given, normalized ? " with normalised coordinates" : ""), colour[0],
                       1 + 4 * layer * layer_pixels);
        }
      }
    });
  };
  TRIGGER { picks({CL_FALSE, CL_TRUE}, false); }
  WORKAROUND { picks({CL_FALSE}, true); }
}

}  // namespace clq
