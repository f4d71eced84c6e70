// Fills and copies, which stay on the device.
#include "host_pixels.hpp"
#include "probe.hpp"

namespace clq {
namespace {

using TypePair = std::pair<ImageShape, ImageShape>;

Case<TypePair> type_pair(const ImageShape& from, const ImageShape& to) {
  return {text("from=", image_type_name(from.type), ";to=", image_type_name(to.type)), {from, to}};
}

Cases<TypePair> type_pairs() {
  Cases<TypePair> cases;
  for (const ImageShape& from : small_shapes) {
    for (const ImageShape& to : small_shapes) cases.push_back(type_pair(from, to));
  }
  return cases;
}

Cases<TypePair> pairs_with_buffer_image() {
  Cases<TypePair> cases{type_pair(small_1d_buffer, small_1d_buffer)};
  for (const ImageShape& other : small_shapes) {
    cases.push_back(type_pair(small_1d_buffer, other));
    cases.push_back(type_pair(other, small_1d_buffer));
  }
  return cases;
}

using Copy = std::function<void(const AnyImage& from, const Triple& start, const AnyImage& to, const Box& box)>;

// Copies a box from one type of image to the other, as large as both types allow.
void expect_copies(const Gpu& gpu, const CaseTable<TypePair>& cases, const Copy& copy) {
  cases.each([&](const ImageShape& from, const ImageShape& to) {
    skip_without_image_type(gpu, from.type);
    skip_without_image_type(gpu, to.type);
    const Box available = inner_box(from.size);
    Box target = inner_box(to.size);
    for (const size_t axis : {1, 2}) target.size[axis] = std::min(available.size[axis], target.size[axis]);
    // Whether the layers of a 1D array can be another type's rows is not settled.
    if ((from.type == small_1d_array.type) != (to.type == small_1d_array.type)) target.size[1] = 1;
    const Box source{{1, 2 * available.origin[1], 2 * available.origin[2]}, target.size};
    const AnyImage image = numbered_image(gpu, to);
    copy(numbered_image(gpu, from), source.origin, image, target);
    expect_patched(gpu, image, target, numbered_box(from.size, source));
  });
}

enum class BufferCopy { to_buffer, from_buffer };

Cases<BufferCopy> buffer_copies() {
  return {{"to-buffer", BufferCopy::to_buffer}, {"from-buffer", BufferCopy::from_buffer}};
}

constexpr size_t pixels_before_box = 2;
constexpr size_t bytes_before_box = pixels_before_box * pixel_bytes;

using BoxCopy = std::function<void(BufferCopy, const AnyImage&, const Box&, const cl::Buffer&)>;

// `copy` is to move a box between an image and a buffer, in which the box starts at `bytes_before_box`.
void expect_buffer_copies(const Gpu& gpu, const CaseTable<std::pair<ImageShape, BufferCopy>>& cases,
                          const BoxCopy& copy) {
  cases.each([&](const ImageShape& shape, BufferCopy way) {
    skip_without_image_type(gpu, shape.type);
    const AnyImage image = numbered_image(gpu, shape);
    const Box box = inner_box(shape.size);
    auto contents = numbered_pixels(shape.size, 1001);
    const cl::Buffer buffer = gpu.buffer(contents);
    copy(way, image, box, buffer);
    const auto box_in_buffer = contents.begin() + 4 * pixels_before_box;
    if (way == BufferCopy::to_buffer) {
      std::ranges::copy(numbered_box(shape.size, box), box_in_buffer);
      expect_values("the buffer", gpu.read<cl_float>(buffer), contents);
    } else {
      expect_patched(gpu, image, box, {box_in_buffer, contents.end()});
    }
  });
}

constexpr cl_float4 fill_colour{{-1, -2, -3, -4}};

std::vector<cl_float> filled_box(const Box& box) {
  std::vector<cl_float> channels(4 * pixels_in(box.size));
  for (size_t i = 0; i < channels.size(); ++i) channels[i] = fill_colour.s[i % 4];
  return channels;
}

}  // namespace

// PoCL once refused every such copy, with a check that was meant for buffers. Rusticl 22.3 corrupts the
// heap on copies with a 1D array.
PROBE({.id = "images.copy-between-types",
       .summary = "A box is copied from each type of image to each type",
       .spec = api_spec("clEnqueueCopyImage"),
       .rule = "Any two image types can be copied between, if their formats match and the region fits both.",
       .uses = {"clEnqueueCopyImage"},
       .reports = {"https://github.com/pocl/pocl/issues/272"},
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .symptom = Symptom::crash,
       .workaround = "Read the box to the host, and write it to the other image."},
      type_pairs()) {
  TRIGGER {
    expect_copies(gpu, cases, [&](const AnyImage& from, const Triple& start, const AnyImage& to, const Box& box) {
      gpu.queue.enqueueCopyImage(from, to, start, box.origin, box.size);
    });
  }
  WORKAROUND {
    expect_copies(gpu, cases, [&](const AnyImage& from, const Triple& start, const AnyImage& to, const Box& box) {
      auto pixels = numbered_pixels(box.size);
      gpu.queue.enqueueReadImage(from, CL_TRUE, start, box.size, 0, 0, pixels.data());
      gpu.queue.enqueueWriteImage(to, CL_TRUE, box.origin, box.size, 0, 0, pixels.data());
    });
  }
}

// Drivers keep such an image as its buffer, so these copies cross between two kinds of object. PoCL up to 5.0 refuses
// them.
PROBE({.id = "images.copy-with-buffer-image",
       .summary = "Pixels are copied between a 1D image buffer and each type of image, in both directions",
       .spec = api_spec("clEnqueueCopyImage"),
       .rule = "The source and the target may each be a 1D image buffer, whose origin and region count pixels.",
       .uses = {"clEnqueueCopyImage", "image1d_buffer_t"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.region-transfer"},
       .symptom = Symptom::crash},
      pairs_with_buffer_image()) {
  TRIGGER {
    expect_copies(gpu, cases, [&](const AnyImage& from, const Triple& start, const AnyImage& to, const Box& box) {
      gpu.queue.enqueueCopyImage(from, to, start, box.origin, box.size);
    });
  }
}

// The buffer's offset is in bytes while the image's origin is in pixels, and Clover 22.3 mixes the two up.
PROBE({.id = "images.copy-to-and-from-buffer",
       .summary = "A box of each type of image is copied to and from the middle of a buffer",
       .spec = api_spec("clEnqueueCopyImageToBuffer"),
       .rule = "The buffer holds the region's pixels tightly packed, from the offset on.",
       .uses = {"clEnqueueCopyImageToBuffer", "clEnqueueCopyBufferToImage"},
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .workaround = "Copy at offset 0 of a staging buffer, and move its bytes with clEnqueueCopyBuffer."},
      combined(image_type_cases(), buffer_copies())) {
  TRIGGER {
    expect_buffer_copies(gpu, cases,
                         [&](BufferCopy way, const AnyImage& image, const Box& box, const cl::Buffer& buffer) {
                           if (way == BufferCopy::to_buffer) {
                             gpu.queue.enqueueCopyImageToBuffer(image, buffer, box.origin, box.size, bytes_before_box);
                           } else {
                             gpu.queue.enqueueCopyBufferToImage(buffer, image, bytes_before_box, box.origin, box.size);
                           }
                         });
  }
  WORKAROUND {
    expect_buffer_copies(gpu, cases,
                         [&](BufferCopy way, const AnyImage& image, const Box& box, const cl::Buffer& buffer) {
                           const cl::Buffer stage = gpu.buffer(numbered_pixels(image.size, 1001));
                           const size_t bytes = pixels_in(box.size) * pixel_bytes;
                           if (way == BufferCopy::to_buffer) {
                             gpu.queue.enqueueCopyImageToBuffer(image, stage, box.origin, box.size, 0);
                             gpu.queue.enqueueCopyBuffer(stage, buffer, 0, bytes_before_box, bytes);
                           } else {
                             gpu.queue.enqueueCopyBuffer(buffer, stage, bytes_before_box, 0, bytes);
                             gpu.queue.enqueueCopyBufferToImage(stage, image, 0, box.origin, box.size);
                           }
                           gpu.queue.finish();
                         });
  }
}

// Hardware clears whole surfaces, so a fill of a part takes a path of its own for each type.
PROBE({.id = "images.region-fill",
       .summary = "A fill changes a box inside each type of image, and nothing else",
       .spec = api_spec("clEnqueueFillImage"),
       .rule = "The origin and region name pixels, and for an array its layers.",
       .uses = {"clEnqueueFillImage"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.region-transfer"},
       .workaround = "Write the box from host memory that repeats the colour."},
      image_type_cases()) {
  const auto expect_filled_by = [&](const std::function<void(const AnyImage&, const Box&)>& fill) {
    cases.each([&](const ImageShape& shape) {
      skip_without_image_type(gpu, shape.type);
      const AnyImage image = numbered_image(gpu, shape);
      const Box box = inner_box(shape.size);
      fill(image, box);
      expect_patched(gpu, image, box, filled_box(box));
    });
  };
  TRIGGER {
    expect_filled_by([&](const AnyImage& image, const Box& box) {
      gpu.queue.enqueueFillImage(image, fill_colour, box.origin, box.size);
    });
  }
  WORKAROUND {
    expect_filled_by([&](const AnyImage& image, const Box& box) {
      gpu.queue.enqueueWriteImage(image, CL_TRUE, box.origin, box.size, 0, 0, filled_box(box).data());
    });
  }
}

}  // namespace clq
