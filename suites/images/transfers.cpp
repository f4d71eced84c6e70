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

enum class HostTransfer { read, write };

Cases<HostTransfer> host_transfers() { return {{"read", HostTransfer::read}, {"write", HostTransfer::write}}; }

Cases<std::pair<ImageShape, HostTransfer>> transfers_by_type() {
  return combined(image_type_cases(), host_transfers());
}

void transfer_box(const Gpu& gpu, HostTransfer way, const AnyImage& image, const Box& box, const PixelGrid& host) {
  const size_t slice = slice_pitch_of(host, image.type);
  if (way == HostTransfer::write) {
    gpu.queue.enqueueWriteImage(image, CL_TRUE, box.origin, box.size, host.row, slice, host.first);
  } else {
    gpu.queue.enqueueReadImage(image, CL_TRUE, box.origin, box.size, host.row, slice, host.first);
  }
}

// The same, with pitches of 0 and a packed copy on the host.
void transfer_packed(const Gpu& gpu, HostTransfer way, const AnyImage& image, const Box& box, const PixelGrid& host) {
  auto packed = numbered_pixels(box.size);
  if (way == HostTransfer::write) copy_pixels(host, grid_in(packed, box.size), box.size);
  transfer_box(gpu, way, image, box, {packed.data(), 0, 0});
  if (way == HostTransfer::read) copy_pixels(grid_in(packed, box.size), host, box.size);
}

// The floats of host memory that follow each row of a box, and each slice.
struct RaggedPitches {
  ImageShape shape;
  size_t after_row = 0, after_slice = 0;
};

Cases<RaggedPitches> ragged_pitches() {
  Cases<RaggedPitches> cases;
  for (const ImageShape& shape : {small_2d, small_3d, small_1d_array, small_2d_array}) {
    const std::string type = image_type_name(shape.type);
    cases.push_back({type + ";row_pitch=row+4", {.shape = shape, .after_row = 1}});
    if (shape.size[2] > 1) cases.push_back({type + ";slice_pitch=slice+16", {.shape = shape, .after_slice = 4}});
  }
  return cases;
}

Cases<cl_mem_flags> host_pointer_flags() {
  return {{"flags=COPY_HOST_PTR", CL_MEM_COPY_HOST_PTR}, {"flags=USE_HOST_PTR", CL_MEM_USE_HOST_PTR}};
}

}  // namespace

// clvk once applied the origin to the host pointer as well, and took the default pitch from the image's width.
PROBE({.id = "images.region-transfer",
       .summary = "A box inside each type of image is read and written with the default pitches",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "The host's pixels start at the pointer whatever the origin, and pitches of 0 follow from the region.",
       .uses = {"clEnqueueReadImage", "clEnqueueWriteImage"},
       .reports = {"https://github.com/kpet/clvk/pull/284"},
       .needs = {with_images}},
      transfers_by_type()) {
  CONTROL {
    expect_values("the whole image", image_contents<cl_float>(gpu, numbered_image(gpu, small_2d)),
                  numbered_pixels(small_2d.size));
  }
  TRIGGER {
    cases.each([&](const ImageShape& shape, HostTransfer way) {
      skip_without_image_type(gpu, shape.type);
      const AnyImage image = numbered_image(gpu, shape);
      const Box box = inner_box(shape.size);
      // As large as the image, so that a driver with the wrong pitch or start stays inside it.
      auto memory = numbered_pixels(shape.size, 1001);
      transfer_box(gpu, way, image, box, {memory.data(), 0, 0});
      if (way == HostTransfer::read) {
        auto expected = numbered_pixels(shape.size, 1001);
        std::ranges::copy(numbered_box(shape.size, box), expected.begin());
        expect_values("the memory read into", memory, expected);
      } else {
        expect_patched(gpu, image, box, memory);
      }
    });
  }
}

// Video frames and bitmaps have padded rows, and the padding may be someone else's pixels.
PROBE({.id = "images.transfer-pitches",
       .summary = "Reads and writes keep to the host's row and slice pitches, and leave the padding alone",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "The pitches give the distances between rows, and between slices or layers, in host memory.",
       .uses = {"clEnqueueReadImage", "clEnqueueWriteImage"},
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .workaround = "Transfer tightly packed pixels, and add or strip the padding on the host."},
      transfers_by_type()) {
  const auto expect_moved_by = [&](const auto& transfer) {
    cases.each([&](const ImageShape& shape, HostTransfer way) {
      skip_without_image_type(gpu, shape.type);
      const AnyImage image = numbered_image(gpu, shape);
      const Box box = inner_box(shape.size);
      const auto patch = numbered_pixels(box.size, 1001);
      auto memory = with_padding(patch, box.size);
      transfer(gpu, way, image, box, grid_in(memory, padded(box.size)));
      if (way == HostTransfer::read) {
        expect_values("the memory read into", memory, with_padding(numbered_box(shape.size, box), box.size));
      } else {
        expect_patched(gpu, image, box, patch);
      }
    });
  };
  TRIGGER { expect_moved_by(transfer_box); }
  WORKAROUND { expect_moved_by(transfer_packed); }
}

// Graphics APIs count a row in pixels and a slice in rows, so a driver that is built on one may divide and lose the
// rest.
PROBE({.id = "images.ragged-transfer-pitches",
       .summary =
           "Reads and writes keep to a row pitch that is no whole number of pixels, and a slice pitch none of rows",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "A transfer's pitches are in bytes, and need only be large enough. Those of creation must be multiples.",
       .uses = {"clEnqueueReadImage", "clEnqueueWriteImage"},
       .needs = {with_images},
       .builds_on = {"images.transfer-pitches"},
       .workaround = "Transfer tightly packed pixels, and add or strip the padding on the host."},
      combined(ragged_pitches(), host_transfers())) {
  const auto expect_moved_by = [&](const auto& transfer) {
    cases.each([&](const RaggedPitches& pitches, HostTransfer way) {
      const ImageShape& shape = pitches.shape;
      skip_without_image_type(gpu, shape.type);
      const AnyImage image = numbered_image(gpu, shape);
      const Box box = inner_box(shape.size);
      const size_t row = box.size[0] * pixel_bytes + pitches.after_row * sizeof(cl_float);
      const size_t slice = box.size[1] * row + pitches.after_slice * sizeof(cl_float);
      auto memory = numbered_pixels(shape.size, 1001), expected = memory;
      auto pixels = numbered_box(shape.size, box);
      const PixelGrid modelled{expected.data(), row, slice};
      transfer(gpu, way, image, box, PixelGrid{memory.data(), row, slice});
      if (way == HostTransfer::read) {
        copy_pixels(grid_in(pixels, box.size), modelled, box.size);
        expect_values("the memory read into", memory, expected);
      } else {
        copy_pixels(modelled, grid_in(pixels, box.size), box.size);
        expect_patched(gpu, image, box, pixels);
      }
    });
  };
  TRIGGER { expect_moved_by(transfer_box); }
  WORKAROUND { expect_moved_by(transfer_packed); }
}

// A driver that copies the host's memory in one piece shears the picture.
PROBE({.id = "images.creation-pitches",
       .summary = "An image made from padded host memory holds the right pixels, whether it copies or uses that memory",
       .spec = api_spec("image-descriptor"),
       .rule = "image_row_pitch and image_slice_pitch describe the memory at host_ptr.",
       .uses = {"clCreateImage", "clCreateImage2D", "clCreateImage3D"},
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .workaround = "Create the image empty, and give the pitches to clEnqueueWriteImage."},
      combined(image_type_cases(), host_pointer_flags())) {
  const auto expect_created_by = [&](const auto& create) {
    cases.each([&](const ImageShape& shape, cl_mem_flags flag) {
      skip_without_image_type(gpu, shape.type);
      auto memory = with_padding(numbered_pixels(shape.size), shape.size);
      const AnyImage image = create(shape, flag, grid_in(memory, padded(shape.size)));
      expect_values("the image's channels", image_contents<cl_float>(gpu, image), numbered_pixels(shape.size));
    });
  };
  TRIGGER {
    expect_created_by([&](const ImageShape& shape, cl_mem_flags flag, const PixelGrid& host) {
      const ImageStore store{host.first, host.row, slice_pitch_of(host, shape.type)};
      return make_image(gpu, shape, rgba_floats, flag | CL_MEM_READ_ONLY, store);
    });
  }
  WORKAROUND {
    expect_created_by([&](const ImageShape& shape, cl_mem_flags, const PixelGrid& host) {
      AnyImage image = make_image(gpu, shape, rgba_floats, CL_MEM_READ_ONLY);
      transfer_box(gpu, HostTransfer::write, image, {{}, shape.size}, host);
      return image;
    });
  }
}

// ROCm returned from blocking reads of images up to 256 by 256 before the host could see the pixels.
PROBE({.id = "images.read-modify-write",
       .summary = "An image is read, changed on the host and written back, with no flush between",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "A blocking read returns only when the pixels are in host memory.",
       .uses = {"clEnqueueReadImage", "clEnqueueWriteImage"},
       .reports = {"https://github.com/ROCm/rocm-systems/pull/9410", "https://github.com/ROCm/rocm-systems/pull/8949"},
       .needs = {with_images},
       .workaround = "Call clFinish after the read."},
      keyed<size_t>("side", {16, 64, 256})) {
  enum class AfterRead { nothing, finish };
  const auto round_trips = [&](AfterRead after_read) {
    cases.each([&](size_t side) {
      const AnyImage image = numbered_image(gpu, {small_2d.type, {side, side, 1}});
      std::vector<cl_float> channels(4 * side * side);
      const auto read = [&] {
        gpu.queue.enqueueReadImage(image, CL_TRUE, {}, image.size, 0, 0, channels.data());
        if (after_read == AfterRead::finish) gpu.queue.finish();
      };
      read();
      for (cl_float& channel : channels) channel += 1000;
      gpu.queue.enqueueWriteImage(image, CL_TRUE, {}, image.size, 0, 0, channels.data());
      std::ranges::fill(channels, 0);
      read();
      const auto observed = channels;
      gpu.queue.finish();  // A late read must not land in freed memory.
      expect_values("the channels", observed, numbered_pixels(image.size, 1001));
    });
  };
  CONTROL { round_trips(AfterRead::finish); }
  TRIGGER { round_trips(AfterRead::nothing); }
  WORKAROUND { round_trips(AfterRead::finish); }
}

}  // namespace clq
