// Linear filtering.
#include "probe.hpp"
#include "sampling_oracle.hpp"

namespace clq {
namespace {

constexpr SamplerModes linear_to_edge{CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR};

std::vector<cl_float> filtered_by_hand(const Gpu& gpu, const Triple& size, const std::vector<cl_float>& pixels,
                                       const std::vector<cl_float>& points) {
  return gpu.run(gpu.kernel(kernel_file("images/own_bilinear.cl")), points, points.size() / 4, 1, gpu.buffer(pixels),
                 cl_int2{{cl_int(size[0]), cl_int(size[1])}});
}

}  // namespace

// The weights here are quarters and the tolerance is 5%, so a finding is a wrong formula and not a coarse one. At a
// seam of a repeated image one neighbour comes from the far side, or from the same side if it is mirrored. Oclgrind
// gets CLK_ADDRESS_NONE wrong.
PROBE(
    {.id = "images.linear-filtering",
     .summary = "Linear filtering blends the right neighbours, in every image type and addressing mode",
     .spec = c_spec("addressing-and-filter-modes"),
     .rule = "The colour is the weighted mean of the pixels whose centres surround the point, border pixels included.",
     .uses = {"read_imagef", "CLK_FILTER_LINEAR", "CL_FILTER_LINEAR"},
     .needs = {with_images, with_full_profile},
     .builds_on = {"images.nearest-addressing"}},
    combined(image_type_cases(), sampler_cases({CL_FILTER_LINEAR}))) {
  TRIGGER { expect_sampling(gpu, cases); }
}

// Texture units keep eight bits of a weight, so NVIDIA's error between 0 and 1 reaches 0.002: steps show in a lookup
// table, and results differ from a CPU's.
PROBE({.id = "images.linear-filter-precision",
       .kind = Kind::portability,
       .summary = "Linear filtering between 0 and 1 is right to 0.0001",
       .spec = c_spec("addressing-and-filter-modes"),
       .rule = "The precision of filtering is not defined; a kernel that needs some is advised to interpolate itself.",
       .uses = {"read_imagef", "CLK_FILTER_LINEAR", "CL_FILTER_LINEAR"},
       .reports = {"NVIDIA developer forum, \"OpenCL build error\" (NVIDIA bug 774964)"},
       .needs = {with_images, with_full_profile},
       .builds_on = {"images.sampler-argument"},
       .workaround = "Keep the pixels in a buffer, and interpolate them in the kernel."}) {
  const ImageShape shape{CL_MEM_OBJECT_IMAGE2D, {2, 1, 1}};
  const std::vector<cl_float> pixels{0, 0, 0, 0, 1, 1, 1, 1};
  std::vector<cl_float> points, ramp;
  for (int i = 0; i <= 100; ++i) {
    points.insert(points.end(), {0.5F + i / 100.0F, 0.5F, 0, 0});
    ramp.insert(ramp.end(), 4, i / 100.0F);
  }
  const auto filtered = [&] {
    const AnyImage image = image_holding(gpu, shape, rgba_floats, pixels);
    return colours_at(gpu, point_sampler(gpu, shape.type), image, linear_to_edge, points);
  };
  CONTROL { expect_colours_near("within 0.05", filtered(), ramp, coarse_filter_error); }
  TRIGGER { expect_colours_near("within 0.0001", filtered(), ramp, 1e-4F); }
  WORKAROUND { expect_colours_near("within 0.0001", filtered_by_hand(gpu, shape.size, pixels, points), ramp, 1e-4F); }
}

// The tone map of NVIDIA bug 774964 asked for linear filtering and gave integer coordinates. Drivers variously return
// the pixel, a blend of four, or a marker colour.
PROBE({.id = "images.linear-filter-integer-coordinates",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "A linear sampler with integer coordinates returns the pixel at those coordinates",
       .spec = c_spec("built-in-image-read-functions"),
       .rule = "Integer coordinates need nearest filtering; with any other the values are undefined.",
       .uses = {"read_imagef", "CLK_FILTER_LINEAR", "CL_FILTER_LINEAR"},
       .reports = {"NVIDIA developer forum, \"OpenCL build error\" (NVIDIA bug 774964)"},
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"},
       .workaround = "Keep the pixels in a buffer, and interpolate at pixel centres in the kernel."}) {
  const std::vector<cl_float> centre{1.5F, 1.5F, 0, 0};
  const std::vector<cl_float> pixel{33, 34, 35, 36};
  const auto read_with = [&](const SamplerModes& modes) {
    const auto kernel = point_sampler(gpu, small_2d.type, "-DINTEGERS");
    return colours_at(gpu, kernel, numbered_image(gpu, small_2d), modes, centre);
  };
  CONTROL { expect_values("the pixel", read_with({}), pixel); }
  TRIGGER { expect_values("the pixel", read_with(linear_to_edge), pixel); }
  WORKAROUND {
    expect_values("the pixel", filtered_by_hand(gpu, small_2d.size, numbered_pixels(small_2d.size), centre), pixel);
  }
}

}  // namespace clq
