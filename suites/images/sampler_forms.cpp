#include "image_making.hpp"
#include "probe.hpp"

namespace clq {

// Clover 22.3 claims image support, and aborts in clBuildProgram on every kernel that reads an image.
PROBE({.id = "images.sampled-read",
       .summary = "A kernel reads one pixel of a 2D image through a sampler",
       .spec = c_spec("built-in-image-read-functions"),
       .rule = "A device that claims image support has read_imagef, and nearest sampling at integers is exact.",
       .needs = {with_images},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash}) {
  const ImageShape shape{CL_MEM_OBJECT_IMAGE2D, {2, 2, 1}};
  const AnyImage image = numbered_image(gpu, shape);
  CONTROL { expect_values("the image", image_contents<cl_float>(gpu, image), numbered_pixels(shape.size)); }
  TRIGGER {
    const auto kernel = gpu.kernel(R"(
        __constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        kernel void k(global float4* out, __read_only image2d_t image) {
          *out = read_imagef(image, nearest, (int2)(1, 0));
        })");
    expect_values("the pixel", gpu.run<cl_float>(kernel, {0, 0, 0, 0}, 1, cl::NullRange, image), {5, 6, 7, 8});
  }
}

}  // namespace clq
