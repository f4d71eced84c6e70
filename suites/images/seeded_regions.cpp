// Each command on seeded regions of each type of image, against a model in host memory.
#include <random>

#include "host_pixels.hpp"
#include "inputs.hpp"
#include "probe.hpp"

namespace clq {
namespace {

enum class ImageStep { write, read, copy, from_buffer, to_buffer, fill, map_to_write };

struct ModelledImage {
  AnyImage image;
  std::vector<cl_float> model;

  ModelledImage(const Gpu& gpu, const ImageShape& shape, cl_float first)
      : image(image_holding(gpu, shape, rgba_floats, numbered_pixels(shape.size, first), CL_MEM_READ_WRITE)),
        model(numbered_pixels(shape.size, first)) {}

  PixelGrid at(const Triple& origin) { return grid_in(model, image.size, origin); }
};

Triple seeded_origin(std::mt19937& random, const Triple& whole, const Triple& size) {
  Triple origin{};
  for (size_t axis = 0; axis < origin.size(); ++axis) origin[axis] = random() % (whole[axis] - size[axis] + 1);
  return origin;
}

// The host's side of a transfer is a box in the corner of a slightly larger one, and so has pitches.
void take_image_step(const Gpu& gpu, ImageStep step, const Box& box, ModelledImage& own, ModelledImage& other,
                     std::mt19937& random) {
  const cl::CommandQueue& queue = gpu.queue;
  const AnyImage& image = own.image;
  const bool is_transfer = step == ImageStep::write || step == ImageStep::read;
  const Triple padded{box.size[0] + random() % 3, box.size[1] + random() % 2, box.size[2]};
  const Triple& frame = is_transfer ? padded : box.size;
  std::vector<cl_float> host = numbered_pixels(frame, cl_float(random() % 1000)), expected = host;
  const PixelGrid grid = grid_in(host, frame);
  const size_t slice = slice_pitch_of(grid, image.type);
  switch (step) {
    case ImageStep::write:
      queue.enqueueWriteImage(image, CL_TRUE, box.origin, box.size, grid.row, slice, host.data());
      return copy_pixels(grid, own.at(box.origin), box.size);
    case ImageStep::read:
      queue.enqueueReadImage(image, CL_TRUE, box.origin, box.size, grid.row, slice, host.data());
      copy_pixels(own.at(box.origin), grid_in(expected, frame), box.size);
      return expect_values("the channels read", host, expected);
    case ImageStep::copy: {
      const Triple from = seeded_origin(random, image.size, box.size);
      queue.enqueueCopyImage(other.image, image, from, box.origin, box.size);
      return copy_pixels(other.at(from), own.at(box.origin), box.size);
    }
    case ImageStep::from_buffer:
      queue.enqueueCopyBufferToImage(gpu.buffer(host), image, 0, box.origin, box.size);
      queue.finish();
      return copy_pixels(grid, own.at(box.origin), box.size);
    case ImageStep::to_buffer: {
      const cl::Buffer buffer = gpu.buffer(host);
      queue.enqueueCopyImageToBuffer(image, buffer, box.origin, box.size, 0);
      copy_pixels(own.at(box.origin), grid_in(expected, frame), box.size);
      return expect_values("the buffer", gpu.read<cl_float>(buffer), expected);
    }
    case ImageStep::fill:
      for (size_t i = 4; i < host.size(); ++i) host[i] = host[i % 4];
      expect_success("clEnqueueFillImage", clEnqueueFillImage(queue(), image(), host.data(), box.origin.data(),
                                                              box.size.data(), 0, nullptr, nullptr));
      return copy_pixels(grid, own.at(box.origin), box.size);
    default: {
      PixelGrid mapped{};
      mapped.first =
          queue.enqueueMapImage(image, CL_TRUE, CL_MAP_WRITE, box.origin, box.size, &mapped.row, &mapped.slice);
      if (image.type == small_1d_array.type) mapped.row = mapped.slice;
      copy_pixels(grid, mapped, box.size);
      queue.enqueueUnmapMemObject(image, mapped.first);
      copy_pixels(grid, own.at(box.origin), box.size);
    }
  }
}

// The sides cross the edges of the tiles in which GPUs store images.
Cases<ImageShape> tiled_shapes() {
  return image_type_cases({{small_2d.type, {37, 19, 1}},
                           {small_3d.type, {19, 11, 6}},
                           {small_1d.type, {131, 1, 1}},
                           {small_1d_array.type, {37, 6, 1}},
                           {small_2d_array.type, {19, 11, 6}}});
}

}  // namespace

// Each command has a path for each type of image, and often another for a region that spans whole rows.
PROBE({.id = "images.regions-of-any-shape",
       .summary = "Each command moves the right pixels for 30 seeded regions of each type of image",
       .spec = api_spec("_image_objects"),
       .rule = "A command reads or changes its region, wherever in the image that lies, and nothing else.",
       .uses = {"clEnqueueWriteImage", "clEnqueueReadImage", "clEnqueueCopyImage", "clEnqueueCopyBufferToImage",
                "clEnqueueCopyImageToBuffer", "clEnqueueFillImage", "clEnqueueMapImage"},
       .needs = {with_images}},
      combined(Cases<ImageStep>{{"write", ImageStep::write},
                                {"read", ImageStep::read},
                                {"copy", ImageStep::copy},
                                {"from-buffer", ImageStep::from_buffer},
                                {"to-buffer", ImageStep::to_buffer},
                                {"fill", ImageStep::fill},
                                {"map", ImageStep::map_to_write}},
               tiled_shapes())) {
  cannot_be_recorded("it takes dozens of calls");
  TRIGGER {
    cases.each([&](ImageStep step, const ImageShape& shape) {
      skip_without_image_type(gpu, shape.type);
      if (step == ImageStep::fill) with_opencl(1, 2)(gpu);
      ModelledImage own(gpu, shape, 1), other(gpu, shape, 100001);
      std::mt19937 random;
      for (int turn = 0; turn < 30; ++turn) {
        Box box{};
        for (size_t axis = 0; axis < box.size.size(); ++axis) {
          box.size[axis] = random() % 4 == 0 ? shape.size[axis] : 1 + random() % shape.size[axis];
        }
        box.origin = seeded_origin(random, shape.size, box.size);
        for_input(text("a region of ", shown_triple(box.size), " at ", shown_triple(box.origin), " of ",
                       shown_triple(shape.size)),
                  [&] {
                    take_image_step(gpu, step, box, own, other, random);
                    expect_values("the image's channels", image_contents<cl_float>(gpu, own.image), own.model);
                  });
      }
    });
  }
}

}  // namespace clq
