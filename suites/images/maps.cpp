// Mapping images into host memory.
#include "host_pixels.hpp"
#include "pixel_kernels.hpp"
#include "probe.hpp"

namespace clq {
namespace {

PixelGrid mapped(const Gpu& gpu, const AnyImage& image, const Box& box) {
  PixelGrid grid{nullptr, 0, 0};
  grid.first = gpu.queue.enqueueMapImage(image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, box.origin, box.size, &grid.row,
                                         &grid.slice);
  if (image.type == small_1d_array.type) grid.row = grid.slice;
  return grid;
}

}  // namespace

// A map is of the image's own memory or of a copy of the box, and the pitches that come back have to say which.
PROBE({.id = "images.region-map",
       .summary = "A box inside each type of image is read and changed through a map, with the pitches that it returns",
       .spec = api_spec("clEnqueueMapImage"),
       .rule = "The pointer is to the region's first pixel; the pitches part its rows, and its slices or layers.",
       .uses = {"clEnqueueMapImage"},
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .workaround = "Use clEnqueueReadImage and clEnqueueWriteImage."},
      image_type_cases()) {
  // `exchange` is to store the patch in the box, and return what was there.
  const auto expect_exchanged_by = [&](const auto& exchange) {
    cases.each([&](const ImageShape& shape) {
      skip_without_image_type(gpu, shape.type);
      const AnyImage image = numbered_image(gpu, shape);
      const Box box = inner_box(shape.size);
      const auto patch = numbered_pixels(box.size, 1001);
      expect_values("the box's channels", exchange(image, box, patch), numbered_box(shape.size, box));
      expect_patched(gpu, image, box, patch);
    });
  };
  TRIGGER {
    expect_exchanged_by([&](const AnyImage& image, const Box& box, std::vector<cl_float> patch) {
      auto old = patch;
      const PixelGrid grid = mapped(gpu, image, box);
      copy_pixels(grid, grid_in(old, box.size), box.size);
      // A map that shows other pixels may not be safe to write to.
      if (old == numbered_box(image.size, box)) copy_pixels(grid_in(patch, box.size), grid, box.size);
      gpu.queue.enqueueUnmapMemObject(image, grid.first);
      return old;
    });
  }
  WORKAROUND {
    expect_exchanged_by([&](const AnyImage& image, const Box& box, const std::vector<cl_float>& patch) {
      auto old = patch;
      gpu.queue.enqueueReadImage(image, CL_TRUE, box.origin, box.size, 0, 0, old.data());
      gpu.queue.enqueueWriteImage(image, CL_TRUE, box.origin, box.size, 0, 0, patch.data());
      return old;
    });
  }
}

// Codecs queue the unmap and the kernel ahead, and open a gate when the frame is in. Intel's GPU runtime hung in the
// unmap call, and ROCm never ran the kernel.
PROBE(
    {.id = "images.unmap-behind-user-event",
     .summary = "An unmap that waits for a user event is enqueued at once, and a kernel behind it sees the new pixels",
     .spec = api_spec("clEnqueueUnmapMemObject"),
     .rule = "The call only enqueues the unmap, which runs once the events of its wait list are complete.",
     .uses = {"clEnqueueUnmapMemObject", "clEnqueueMapImage", "clCreateUserEvent"},
     .reports = {"https://github.com/intel/compute-runtime/issues/247",
                 "https://github.com/ROCm/legacy-rocm-build/issues/158"},
     .needs = {with_images, with_opencl(1, 1)},
     .builds_on = {"images.sampled-read"},
     .symptom = Symptom::hang,
     .workaround = "Enqueue the unmap, with no wait list, when the pixels have been written."}) {
  enum class Unmap { at_once, behind_gate };
  const auto uploads = [&](Unmap unmap) {
    const auto reader = pixel_reader(gpu, small_2d.type);
    const AnyImage image = numbered_image(gpu, small_2d);
    auto frame = numbered_pixels(image.size, 1001);
    const cl::Buffer colours = gpu.buffer(numbered_pixels(image.size));
    const PixelGrid grid = mapped(gpu, image, {{}, image.size});
    copy_pixels(grid_in(frame, image.size), grid, image.size);
    cl::UserEvent gate(gpu.context);
    std::vector<cl::Event> waits;
    if (unmap == Unmap::behind_gate) waits.push_back(gate);
    gpu.queue.enqueueUnmapMemObject(image, grid.first, &waits);
    gpu.launch(reader, pixels_in(image.size), 1, colours, image, cl_int(image.size[0]), cl_int(image.size[1]));
    gate.setStatus(CL_COMPLETE);
    expect_values("the channels that the kernel read", gpu.read<cl_float>(colours), frame);
  };
  CONTROL { uploads(Unmap::at_once); }
  TRIGGER { uploads(Unmap::behind_gate); }
  WORKAROUND { uploads(Unmap::at_once); }
}

}  // namespace clq
