// The device's limits on images: reached, and passed.
#include "host_pixels.hpp"
#include "probe.hpp"
#include "samplers.hpp"

namespace clq {
namespace {

// The most pixels or layers along each axis of this type; 1 along those that it lacks.
Triple largest_size(const Gpu& gpu, cl_mem_object_type type) {
  const auto limit = [&](cl_device_info query) { return gpu.info<size_t>(query); };
  if (type == small_3d.type) {
    return {limit(CL_DEVICE_IMAGE3D_MAX_WIDTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
            limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
  }
  const size_t width = limit(CL_DEVICE_IMAGE2D_MAX_WIDTH);
  const size_t height = limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT);
  if (type == small_1d_array.type) return {width, limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE), 1};
  if (type == small_2d_array.type) return {width, height, limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)};
  return {width, type == small_2d.type ? height : 1, 1};
}

// An image that is `excess` past the limit along one axis, and two pixels along the others that it has.
struct LongImage {
  ImageShape thin;
  size_t axis, excess;
};

Cases<LongImage> long_images(size_t excess) {
  const std::string length = excess == 0 ? "max" : text("max+", excess);
  Cases<LongImage> cases;
  for (ImageShape thin : small_shapes) {
    for (size_t& side : thin.size) side = std::min<size_t>(2, side);
    for (size_t axis = 0; axis < 3 && thin.size[axis] > 1; ++axis) {
      cases.push_back({text(image_type_name(thin.type), ";", "xyz"[axis], "=", length), {thin, axis, excess}});
    }
  }
  return cases;
}

ImageShape shape_on(const Gpu& gpu, const LongImage& image) {
  ImageShape shape = image.thin;
  skip_without_image_type(gpu, shape.type);
  shape.size[image.axis] = largest_size(gpu, shape.type)[image.axis] + image.excess;
  return shape;
}

// The host writes the first and the last pixel, and a kernel reads them. So they do with each pixel that is a power of
// two before the last, since an offset that wraps round alike on both sides shows only where two pixels then meet.
void expect_far_pixels(const Gpu& gpu, const cl::Kernel& kernel, const ImageShape& shape) {
  const AnyImage image = blank_image(gpu, shape, rgba_floats, CL_MEM_READ_ONLY);
  const size_t last = pixels_in(shape.size) - 1, width = shape.size[0], height = shape.size[1];
  std::vector<size_t> indices{0, last};
  for (size_t distance = 1; distance < last; distance *= 2) indices.push_back(last - distance);
  const auto colours = numbered_pixels({indices.size(), 1, 1});
  std::vector<cl_float> points;
  for (const size_t index : indices) {
    const Triple place{index % width, index / width % height, index / width / height};
    gpu.queue.enqueueWriteImage(image, CL_TRUE, place, {1, 1, 1}, 0, 0, &colours[points.size()]);
    points.insert(points.end(), {float(place[0]), float(place[1]), float(place[2]), 0});
  }
  expect_values("the first, the last and the pixels before it", colours_at(gpu, kernel, image, {}, points), colours);
}

}  // namespace

// Programs tile their pictures by these limits, so the very last size is the one that they use.
PROBE({.id = "images.longest-sides",
       .summary = "Each type of image can be as long as the device says along each axis, and its last pixel read",
       .spec = api_spec("image-descriptor"),
       .rule = "Each size may be anything from 1 up to and including the device's limit for it.",
       .uses = {"clCreateImage", "CL_DEVICE_IMAGE2D_MAX_WIDTH", "CL_DEVICE_IMAGE3D_MAX_WIDTH",
                "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE"},
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"}},
      long_images(0)) {
  TRIGGER {
    PointSamplers kernels;
    cases.each([&](const LongImage& image) {
      const ImageShape shape = shape_on(gpu, image);
      expect_far_pixels(gpu, kernels.suiting(gpu, shape.type), shape);
    });
    // The limit of this type is often that of an allocation, so the image stops at 16 MiB.
    cases.check<"image1d_buffer_t;x=max-or-2^20">([&] {
      const cl_mem_object_type type = small_1d_buffer.type;
      skip_without_image_type(gpu, type);
      const size_t fitting =
          std::min<cl_ulong>(gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / pixel_bytes, 1 << 20);
      const size_t width = std::min(gpu.info<size_t>(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), fitting);
      expect_far_pixels(gpu, point_sampler(gpu, type, "-DNO_SAMPLER"), {type, {width, 1, 1}});
    });
  }
}

// Byte offsets kept in an int overflow at 2 GiB, which a float picture of 16384 by 8193 passes.
PROBE({.id = "images.largest-area",
       .summary = "The last pixel can be written and read in as large a 2D image as the limits allow, up to 2.25 GiB",
       .spec = api_spec("image-descriptor"),
       .rule = "An image within the limits on its sides and on an allocation works, unless memory runs out.",
       .uses = {"clCreateImage", "clEnqueueWriteImage", "read_imagef"},
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"},
       .symptom = Symptom::crash,
       .risky = true,
       .exclusive = true}) {
  TRIGGER {
    const auto [width, height, depth] = largest_size(gpu, small_2d.type);
    constexpr cl_ulong past_2_gib = cl_ulong{2304} << 20;
    const cl_ulong bytes = std::min(gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), past_2_gib);
    const ImageShape shape{small_2d.type, {width, std::min<size_t>(height, bytes / pixel_bytes / width), depth}};
    note(text(shape.size[0], " by ", shape.size[1], " pixels"));
    const auto kernel = point_sampler(gpu, shape.type);
    const cl_int code = code_of([&] { expect_far_pixels(gpu, kernel, shape); });
    const bool exhausted =
        code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY;
    skip_unless(!exhausted, "memory ran out: " + error_name(code));
    expect_success("making and using the image", code);
  }
}

// The error is how a program learns that it has to tile. PoCL gives the one that means it has no images at all.
PROBE({.id = "images.sides-above-maximum",
       .use = Use::invalid,
       .summary = "An image one pixel or layer longer than the limit is refused, for each type and axis",
       .spec = api_spec("clCreateImage"),
       .rule = "Sizes above the device's limits are CL_INVALID_IMAGE_SIZE; the descriptor is then not valid either.",
       .uses = {"clCreateImage"},
       .needs = {with_images}},
      long_images(1)) {
  CONTROL { make_image(gpu, small_2d, rgba_floats, CL_MEM_READ_ONLY); }
  TRIGGER {
    cases.each([&](const LongImage& image) {
      const ImageShape shape = shape_on(gpu, image);
      expect_refused(gpu, {CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR},
                     [&] { make_image(gpu, shape, rgba_floats, CL_MEM_READ_ONLY); });
    });
  }
}

}  // namespace clq
