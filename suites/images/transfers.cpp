// Moving pixels between host memory and images.
#include "host_pixels.hpp"
#include "probe.hpp"

namespace clq {
namespace {

// Room for a box with two spare pixels after each row, and a spare row after each slice.
Triple padded(const Triple& size) { return {size[0] + 2, size[1] + 1, size[2]}; }

// Padded host memory that holds these pixels, and -1 in the gaps.
std::vector<cl_float> with_padding(std::vector<cl_float> pixels, const Triple& size) {
  std::vector<cl_float> memory(4 * pixels_in(padded(size)), -1);
  copy_pixels(grid_in(pixels, size), grid_in(memory, padded(size)), size);
  return memory;
}

using Transfer = std::function<void(const AnyImage&, const Box&, const Grid&, bool writing)>;

// Reads a box of each image type into padded memory, and writes another from there.
void expect_padded_transfers(const Gpu& gpu, const Transfer& transfer) {
  for_each_image_type(gpu, [&](const ImageShape& shape) {
    const AnyImage image = numbered_image(gpu, shape);
    const Box box = inner_box(shape.size);
    const auto patch = numbered_pixels(box.size, 1001);
    auto memory = with_padding(patch, box.size), source = memory;
    transfer(image, box, grid_in(memory, padded(box.size)), false);
    expect_values("the memory read into", memory, with_padding(numbered_box(shape.size, box), box.size));
    transfer(image, box, grid_in(source, padded(box.size)), true);
    expect_patched(gpu, image, box, patch);
  });
}

void transfer_box(const Gpu& gpu, const AnyImage& image, const Box& box, const Grid& host, bool writing) {
  const size_t slice = slice_pitch_of(host, image.type);
  if (writing)
    gpu.queue.enqueueWriteImage(image, CL_TRUE, box.origin, box.size, host.row, slice, host.first);
  else
    gpu.queue.enqueueReadImage(image, CL_TRUE, box.origin, box.size, host.row, slice, host.first);
}

}  // namespace

// clvk once applied the origin to the host pointer as well, and took the default pitch from the image's width.
PROBE({.id = "images.region-transfer",
       .summary = "A box inside each type of image is read and written with the default pitches",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "The host's pixels start at the pointer whatever the origin, and pitches of 0 follow from the region.",
       .reports = {"https://github.com/kpet/clvk/pull/284"},
       .needs = {with_images}}) {
  CONTROL {
    expect_values("the whole image", image_contents<cl_float>(gpu, numbered_image(gpu, small_2d)),
                  numbered_pixels(small_2d.size));
  }
  TRIGGER {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      const AnyImage image = numbered_image(gpu, shape);
      const Box box = inner_box(shape.size);
      // As large as the image, so that a driver with the wrong pitch or start stays inside it.
      auto memory = numbered_pixels(shape.size, 1001);
      transfer_box(gpu, image, box, {memory.data(), 0, 0}, false);
      memory.resize(4 * pixels_in(box.size));
      expect_values("the channels read", memory, numbered_box(shape.size, box));
      memory = numbered_pixels(shape.size, 1001);
      transfer_box(gpu, image, box, {memory.data(), 0, 0}, true);
      expect_patched(gpu, image, box, memory);
    });
  }
}

// Video frames and bitmaps have padded rows, and the padding may be someone else's pixels.
PROBE({.id = "images.transfer-pitches",
       .summary = "Reads and writes keep to the host's row and slice pitches, and leave the padding alone",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "The pitches give the distances between rows, and between slices or layers, in host memory.",
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .workaround = "Transfer tightly packed pixels, and add or strip the padding on the host."}) {
  TRIGGER {
    expect_padded_transfers(gpu, [&](const auto&... arguments) { transfer_box(gpu, arguments...); });
  }
  WORKAROUND {
    expect_padded_transfers(gpu, [&](const AnyImage& image, const Box& box, const Grid& host, bool writing) {
      auto packed = numbered_pixels(box.size);
      if (writing) copy_pixels(host, grid_in(packed, box.size), box.size);
      transfer_box(gpu, image, box, {packed.data(), 0, 0}, writing);
      if (!writing) copy_pixels(grid_in(packed, box.size), host, box.size);
    });
  }
}

// A driver that copies the host's memory in one piece shears the picture.
PROBE({.id = "images.creation-pitches",
       .summary = "An image made from padded host memory holds the right pixels, whether it copies or uses that memory",
       .spec = api_spec("image-descriptor"),
       .rule = "image_row_pitch and image_slice_pitch describe the memory at host_ptr.",
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .workaround = "Create the image empty, and give the pitches to clEnqueueWriteImage."}) {
  const auto expect_created = [&](const std::vector<cl_mem_flags>& uses) {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      for (const cl_mem_flags use : uses) {
        auto memory = with_padding(numbered_pixels(shape.size), shape.size);
        const Grid grid = grid_in(memory, padded(shape.size));
        const ImageStore store{grid.first, grid.row, slice_pitch_of(grid, shape.type)};
        const AnyImage image = make_image(gpu, shape, rgba_floats, use | CL_MEM_READ_ONLY, use ? store : ImageStore{});
        if (!use) transfer_box(gpu, image, {{}, shape.size}, grid, true);
        expect_values(use == CL_MEM_USE_HOST_PTR ? "the channels with CL_MEM_USE_HOST_PTR" : "the copied channels",
                      image_contents<cl_float>(gpu, image), numbered_pixels(shape.size));
      }
    });
  };
  TRIGGER { expect_created({CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR}); }
  WORKAROUND { expect_created({0}); }
}

// ROCm returned from blocking reads of images up to 256 by 256 before the host could see the pixels.
PROBE({.id = "images.read-modify-write",
       .summary = "An image is read, changed on the host and written back, with no flush between",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "A blocking read returns only when the pixels are in host memory.",
       .reports = {"https://github.com/ROCm/rocm-systems/pull/9410", "https://github.com/ROCm/rocm-systems/pull/8949"},
       .needs = {with_images},
       .workaround = "Call clFinish after the read."}) {
  const auto round_trips = [&](bool finish) {
    for (const size_t side : {16, 64, 256}) {
      const AnyImage image = numbered_image(gpu, {small_2d.type, {side, side, 1}});
      std::vector<cl_float> channels(4 * side * side);
      const auto read = [&] {
        transfer_box(gpu, image, {{}, image.size}, {channels.data(), 0, 0}, false);
        if (finish) gpu.queue.finish();
      };
      read();
      for (cl_float& channel : channels) channel += 1000;
      transfer_box(gpu, image, {{}, image.size}, {channels.data(), 0, 0}, true);
      std::ranges::fill(channels, 0);
      read();
      const auto observed = channels;
      gpu.queue.finish();  // A late read must not land in freed memory.
      expect_values(text("the channels at ", side, " pixels a side"), observed, numbered_pixels(image.size, 1001));
    }
  };
  CONTROL { round_trips(true); }
  TRIGGER { round_trips(false); }
  WORKAROUND { round_trips(true); }
}

}  // namespace clq
