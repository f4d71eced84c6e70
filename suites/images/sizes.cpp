// The device's limits on images: reached, and passed.
#include <map>

#include "host_pixels.hpp"
#include "probe.hpp"
#include "samplers.hpp"

namespace clq {
namespace {

// The most pixels or layers along each axis of this type; 1 along those that it lacks.
Triple largest_size(const Gpu& gpu, cl_mem_object_type type) {
  const auto limit = [&](cl_device_info query) { return gpu.info<size_t>(query); };
  if (type == small_3d.type)
    return {limit(CL_DEVICE_IMAGE3D_MAX_WIDTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
            limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
  const size_t width = limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), height = limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT);
  if (type == small_1d_array.type) return {width, limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE), 1};
  if (type == small_2d_array.type) return {width, height, limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)};
  return {width, type == small_2d.type ? height : 1, 1};
}

// Asks of each type and axis about an image that is `excess` past the limit there, and two pixels along the others.
void for_each_long_image(const Gpu& gpu, size_t excess, const std::function<void(const ImageShape&)>& question) {
  Cases cases;
  for (const auto& [type, size] : small_shapes) {
    for (size_t axis = 0; axis < 3 && size[axis] > 1 && has_image_type(gpu, type); ++axis) {
      ImageShape shape{type, {2, std::min<size_t>(2, size[1]), std::min<size_t>(2, size[2])}};
      shape.size[axis] = largest_size(gpu, type)[axis] + excess;
      cases.check(text(image_type_name(type), " with ", "xyz"[axis], " of ", shape.size[axis]),
                  [&] { question(shape); });
    }
  }
  cases.expect_all_held();
}

// The host writes the first and the last pixel, and a kernel reads them.
void expect_corners(const Gpu& gpu, const cl::Kernel& kernel, const ImageShape& shape) {
  const AnyImage image = make_image(gpu, shape, rgba_floats, CL_MEM_READ_ONLY);
  const Triple last{shape.size[0] - 1, shape.size[1] - 1, shape.size[2] - 1};
  const auto colours = numbered_pixels({2, 1, 1});
  gpu.queue.enqueueWriteImage(image, CL_TRUE, {}, {1, 1, 1}, 0, 0, colours.data());
  gpu.queue.enqueueWriteImage(image, CL_TRUE, last, {1, 1, 1}, 0, 0, &colours[4]);
  const std::vector<cl_float> points{0, 0, 0, 0, float(last[0]), float(last[1]), float(last[2]), 0};
  expect_values("the first and last pixels", colours_at(gpu, kernel, image, {}, points), colours);
}

}  // namespace

// Programs tile their pictures by these limits, so the very last size is the one that they use.
PROBE({.id = "images.longest-sides",
       .summary = "Each type of image can be as long as the device says along each axis, and its last pixel read",
       .spec = api_spec("image-descriptor"),
       .rule = "Each size may be anything from 1 up to and including the device's limit for it.",
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"}}) {
  TRIGGER {
    std::map<cl_mem_object_type, cl::Kernel> kernels;
    for_each_long_image(gpu, 0, [&](const ImageShape& shape) {
      if (!kernels.contains(shape.type)) kernels[shape.type] = point_sampler(gpu, shape.type);
      expect_corners(gpu, kernels[shape.type], shape);
    });
  }
}

// Byte offsets kept in an int overflow at 2 GiB, which a float picture of 16384 by 8193 passes.
PROBE({.id = "images.largest-area",
       .summary = "The last pixel can be written and read in as large a 2D image as the limits allow, up to 2.25 GiB",
       .spec = api_spec("image-descriptor"),
       .rule = "An image within the limits on its sides and on an allocation works, unless memory runs out.",
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"},
       .symptom = Symptom::crash,
       .risky = true,
       .exclusive = true}) {
  TRIGGER {
    const auto [width, height, depth] = largest_size(gpu, small_2d.type);
    const cl_ulong bytes = std::min(gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), cl_ulong{9} << 28);
    const ImageShape shape{small_2d.type, {width, std::min<size_t>(height, bytes / pixel_bytes / width), depth}};
    note(text(shape.size[0], " by ", shape.size[1], " pixels"));
    const auto kernel = point_sampler(gpu, shape.type);
    const cl_int code = code_of([&] { expect_corners(gpu, kernel, shape); });
    skip_unless(code > CL_MEM_OBJECT_ALLOCATION_FAILURE || code < CL_OUT_OF_HOST_MEMORY,
                "memory ran out: " + error_name(code));
    expect_success("making and using the image", code);
  }
}

// The error is how a program learns that it has to tile. PoCL gives the one that means it has no images at all.
PROBE({.id = "images.sides-above-maximum",
       .use = Use::invalid,
       .summary = "An image one pixel or layer longer than the limit is refused, for each type and axis",
       .spec = api_spec("clCreateImage"),
       .rule = "Sizes above the device's limits are CL_INVALID_IMAGE_SIZE; the descriptor is then not valid either.",
       .needs = {with_images}}) {
  CONTROL { make_image(gpu, small_2d, rgba_floats, CL_MEM_READ_ONLY); }
  TRIGGER {
    for_each_long_image(gpu, 1, [&](const ImageShape& shape) {
      expect_code("creating the image", code_of([&] { make_image(gpu, shape, rgba_floats, CL_MEM_READ_ONLY); }),
                  {CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR});
    });
  }
}

}  // namespace clq
