// Fills and copies, which stay on the device.
#include "host_pixels.hpp"
#include "probe.hpp"

namespace clq {
namespace {

using Copy = std::function<void(const AnyImage& from, const Triple& start, const AnyImage& to, const Box& box)>;

// Copies a box from each type of image to each, as large as both types allow.
void expect_copies(const Gpu& gpu, const Copy& copy) {
  Cases cases;
  for (const ImageShape& from : small_shapes) {
    for (const ImageShape& to : small_shapes) {
      if (!has_image_type(gpu, from.type) || !has_image_type(gpu, to.type)) continue;
      cases.check(image_type_name(from.type) + " to " + image_type_name(to.type), [&] {
        Box source = inner_box(from.size), target = inner_box(to.size);
        for (size_t axis = 1; axis < 3; ++axis) target.size[axis] = std::min(source.size[axis], target.size[axis]);
        // Whether the layers of a 1D array can be another type's rows is not settled.
        if ((from.type == small_1d_array.type) != (to.type == small_1d_array.type)) target.size[1] = 1;
        source = {{1, 2 * source.origin[1], 2 * source.origin[2]}, target.size};
        const AnyImage image = numbered_image(gpu, to);
        copy(numbered_image(gpu, from), source.origin, image, target);
        expect_patched(gpu, image, target, numbered_box(from.size, source));
      });
    }
  }
  cases.expect_all_held();
}

}  // namespace

// PoCL once refused every such copy, with a check that was meant for buffers. Rusticl 22.3 corrupts the
// heap on copies with a 1D array.
PROBE({.id = "images.copy-between-types",
       .summary = "A box is copied from each type of image to each type",
       .spec = api_spec("clEnqueueCopyImage"),
       .rule = "Any two image types can be copied between, if their formats match and the region fits both.",
       .reports = {"https://github.com/pocl/pocl/issues/272"},
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .symptom = Symptom::crash,
       .workaround = "Read the box to the host, and write it to the other image."}) {
  TRIGGER {
    expect_copies(gpu, [&](const AnyImage& from, const Triple& start, const AnyImage& to, const Box& box) {
      gpu.queue.enqueueCopyImage(from, to, start, box.origin, box.size);
    });
  }
  WORKAROUND {
    expect_copies(gpu, [&](const AnyImage& from, const Triple& start, const AnyImage& to, const Box& box) {
      auto pixels = numbered_pixels(box.size);
      gpu.queue.enqueueReadImage(from, CL_TRUE, start, box.size, 0, 0, pixels.data());
      gpu.queue.enqueueWriteImage(to, CL_TRUE, box.origin, box.size, 0, 0, pixels.data());
    });
  }
}

// The buffer's offset is in bytes while the image's origin is in pixels, and Clover 22.3 mixes the two up.
PROBE({.id = "images.copy-to-and-from-buffer",
       .summary = "A box of each type of image is copied to and from the middle of a buffer",
       .spec = api_spec("clEnqueueCopyImageToBuffer"),
       .rule = "The buffer holds the region's pixels tightly packed, from the offset on.",
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .workaround = "Copy at offset 0 of a staging buffer, and move its bytes with clEnqueueCopyBuffer."}) {
  const auto copies = [&](bool staged) {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      const AnyImage image = numbered_image(gpu, shape);
      const Box box = inner_box(shape.size);
      const size_t offset = 2 * pixel_bytes, bytes = pixels_in(box.size) * pixel_bytes;
      auto expected = numbered_pixels(shape.size, 1001);
      const cl::Buffer source = gpu.buffer(expected), target = gpu.buffer(expected), stage = gpu.buffer(expected);
      gpu.queue.enqueueCopyImageToBuffer(image, staged ? stage : target, box.origin, box.size, staged ? 0 : offset);
      if (staged) gpu.queue.enqueueCopyBuffer(stage, target, 0, offset, bytes);
      std::ranges::copy(numbered_box(shape.size, box), expected.begin() + 8);
      expect_values("the buffer", gpu.read<cl_float>(target), expected);
      if (staged) gpu.queue.enqueueCopyBuffer(source, stage, offset, 0, bytes);
      gpu.queue.enqueueCopyBufferToImage(staged ? stage : source, image, staged ? 0 : offset, box.origin, box.size);
      expect_patched(gpu, image, box, numbered_pixels(box.size, 1009));
    });
  };
  TRIGGER { copies(false); }
  WORKAROUND { copies(true); }
}

// Hardware clears whole surfaces, so a fill of a part takes a path of its own for each type.
PROBE({.id = "images.region-fill",
       .summary = "A fill changes a box inside each type of image, and nothing else",
       .spec = api_spec("clEnqueueFillImage"),
       .rule = "The origin and region name pixels, and for an array its layers.",
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.region-transfer"},
       .workaround = "Write the box from host memory that repeats the colour."}) {
  const auto fills = [&](bool from_host) {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      const AnyImage image = numbered_image(gpu, shape);
      const Box box = inner_box(shape.size);
      const cl_float4 colour{{-1, -2, -3, -4}};
      std::vector<cl_float> plain(4 * pixels_in(box.size));
      for (size_t i = 0; i < plain.size(); ++i) plain[i] = colour.s[i % 4];
      if (from_host)
        gpu.queue.enqueueWriteImage(image, CL_TRUE, box.origin, box.size, 0, 0, plain.data());
      else
        gpu.queue.enqueueFillImage(image, colour, box.origin, box.size);
      expect_patched(gpu, image, box, plain);
    });
  };
  TRIGGER { fills(false); }
  WORKAROUND { fills(true); }
}

}  // namespace clq
