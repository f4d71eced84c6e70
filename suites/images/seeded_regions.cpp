// Each command on seeded regions of each type of image, against a model in host memory.
#include <random>

#include "host_pixels.hpp"
#include "inputs.hpp"
#include "probe.hpp"

namespace clq {
namespace {

enum class ImageStep { write, read, copy, from_buffer, to_buffer, fill, map_to_write, map_to_read };

// A box of numbered pixels, in the order R or RGBA. Integer channels wrap round at a prime.
template <class Channel>
struct HostBox {
  Triple size;
  size_t per_pixel;
  std::vector<Channel> channels;

  HostBox(const Triple& sides, const cl_image_format& format, size_t first)
      : size(sides), per_pixel(format.image_channel_order == CL_R ? 1 : 4), channels(per_pixel * pixels_in(sides)) {
    const size_t period = sizeof(Channel) == 1 ? 251 : 65521;
    for (Channel& channel : channels) {
      channel = Channel(std::is_integral_v<Channel> ? first % period : first);
      ++first;
    }
  }

  PixelGrid at(const Triple& origin = {}) { return grid_in(channels, size, origin, per_pixel); }
};

Triple seeded_origin(std::mt19937& random, const Triple& whole, const Triple& size) {
  Triple origin{};
  for (size_t axis = 0; axis < origin.size(); ++axis) origin[axis] = random() % (whole[axis] - size[axis] + 1);
  return origin;
}

// An image, a second one to copy from, and their models.
template <class Channel>
class ModelledImages {
 public:
  ModelledImages(const Gpu& gpu, const ImageShape& shape, const cl_image_format& format)
      : gpu_(gpu),
        format_(format),
        model_(shape.size, format, 1),
        other_model_(shape.size, format, 100001),
        image_(image_holding(gpu, shape, format, model_.channels, CL_MEM_READ_WRITE)),
        other_(image_holding(gpu, shape, format, other_model_.channels, CL_MEM_READ_WRITE)) {}

  // The host's side of a transfer is a box in the corner of a slightly larger one, and so has pitches.
  void take_step(ImageStep step, const Box& box, std::mt19937& random) {
    const cl::CommandQueue& queue = gpu_.queue;
    const bool is_transfer = step == ImageStep::write || step == ImageStep::read;
    const Triple padded{box.size[0] + random() % 3, box.size[1] + random() % 2, box.size[2]};
    HostBox<Channel> host(is_transfer ? padded : box.size, format_, random() % 1000), as_read = host;
    const PixelGrid grid = host.at(), modelled = model_.at(box.origin);
    const size_t slice = slice_pitch_of(grid, image_.type);
    copy_pixels(modelled, as_read.at(), box.size);
    switch (step) {
      case ImageStep::write:
        queue.enqueueWriteImage(image_, CL_TRUE, box.origin, box.size, grid.row, slice, grid.first);
        return copy_pixels(grid, modelled, box.size);
      case ImageStep::read:
        queue.enqueueReadImage(image_, CL_TRUE, box.origin, box.size, grid.row, slice, grid.first);
        return expect_values("the channels read", host.channels, as_read.channels);
      case ImageStep::copy: {
        const Triple from = seeded_origin(random, image_.size, box.size);
        queue.enqueueCopyImage(other_, image_, from, box.origin, box.size);
        return copy_pixels(other_model_.at(from), modelled, box.size);
      }
      case ImageStep::from_buffer:
        queue.enqueueCopyBufferToImage(gpu_.buffer(host.channels), image_, 0, box.origin, box.size);
        queue.finish();
        return copy_pixels(grid, modelled, box.size);
      case ImageStep::to_buffer: {
        const cl::Buffer buffer = gpu_.buffer(host.channels);
        queue.enqueueCopyImageToBuffer(image_, buffer, box.origin, box.size, 0);
        return expect_values("the buffer", gpu_.read<Channel>(buffer), as_read.channels);
      }
      case ImageStep::fill:
        fill_with_first_pixel(box, host);
        return copy_pixels(grid, modelled, box.size);
      case ImageStep::map_to_write:
        while_mapped(box, CL_MAP_WRITE, [&](const PixelGrid& mapped) { copy_pixels(grid, mapped, box.size); });
        return copy_pixels(grid, modelled, box.size);
      case ImageStep::map_to_read:
        while_mapped(box, CL_MAP_READ, [&](const PixelGrid& mapped) { copy_pixels(mapped, grid, box.size); });
        return expect_values("the mapped channels", host.channels, as_read.channels);
    }
  }

  void expect_as_modelled() const {
    expect_values("the image's channels", image_contents<Channel>(gpu_, image_, model_.per_pixel), model_.channels);
    if (!image_.parent()) return;
    gpu_.queue.finish();
    expect_values("the buffer under the image", gpu_.read<Channel>(image_.parent), model_.channels);
  }

 private:
  // Fills the host's box too.
  void fill_with_first_pixel(const Box& box, HostBox<Channel>& host) const {
    std::array<std::conditional_t<std::is_integral_v<Channel>, cl_uint, cl_float>, 4> colour{};
    std::copy_n(host.channels.begin(), host.per_pixel, colour.begin());
    for (size_t i = 0; i < host.channels.size(); ++i) host.channels[i] = host.channels[i % host.per_pixel];
    expect_success("clEnqueueFillImage", clEnqueueFillImage(gpu_.queue(), image_(), colour.data(), box.origin.data(),
                                                            box.size.data(), 0, nullptr, nullptr));
  }

  void while_mapped(const Box& box, cl_map_flags access, const std::function<void(const PixelGrid&)>& use) {
    PixelGrid mapped{.pixel = model_.at().pixel};
    mapped.first =
        gpu_.queue.enqueueMapImage(image_, CL_TRUE, access, box.origin, box.size, &mapped.row, &mapped.slice);
    if (image_.type == small_1d_array.type) mapped.row = mapped.slice;
    use(mapped);
    gpu_.queue.enqueueUnmapMemObject(image_, mapped.first);
  }

  const Gpu& gpu_;
  cl_image_format format_;
  HostBox<Channel> model_, other_model_;
  AnyImage image_, other_;
};

struct RegionSweep {
  ImageStep step;
  ImageShape shape;
  cl_image_format format = rgba_floats;
};

template <class Channel>
void sweep_regions(const Gpu& gpu, const RegionSweep& sweep) {
  const Triple& whole = sweep.shape.size;
  ModelledImages<Channel> images(gpu, sweep.shape, sweep.format);
  std::mt19937 random;
  for (int turn = 0; turn < 30; ++turn) {
    Box box{};
    for (size_t axis = 0; axis < box.size.size(); ++axis) {
      box.size[axis] = random() % 4 == 0 ? whole[axis] : 1 + random() % whole[axis];
    }
    box.origin = seeded_origin(random, whole, box.size);
    for_input(
        text("a region of ", shown_triple(box.size), " at ", shown_triple(box.origin), " of ", shown_triple(whole)),
        [&] {
          images.take_step(sweep.step, box, random);
          images.expect_as_modelled();
        });
  }
}

void sweep_in_its_format(const Gpu& gpu, const RegionSweep& sweep) {
  skip_without_image_type(gpu, sweep.shape.type);
  if (sweep.step == ImageStep::fill) with_opencl(1, 2)(gpu);
  const cl_channel_type channels = sweep.format.image_channel_data_type;
  if (channels == CL_FLOAT) return sweep_regions<cl_float>(gpu, sweep);
  skip_unless(lists_format(gpu, CL_MEM_READ_WRITE, sweep.shape.type, sweep.format),
              "the device does not list the format");
  if (channels == CL_UNSIGNED_INT8) return sweep_regions<cl_uchar>(gpu, sweep);
  sweep_regions<cl_ushort>(gpu, sweep);
}

// The sides cross the edges of the tiles in which GPUs store images.
Cases<ImageShape> tiled_shapes() {
  return image_type_cases({{small_2d.type, {37, 19, 1}},
                           {small_3d.type, {19, 11, 6}},
                           {small_1d.type, {131, 1, 1}},
                           {small_1d_array.type, {37, 6, 1}},
                           {small_2d_array.type, {19, 11, 6}}});
}

// A pixel has 16 bytes where the id does not say.
Cases<RegionSweep> region_sweeps(const Cases<ImageShape>& shapes) {
  const Cases<ImageStep> steps{{"write", ImageStep::write},         {"read", ImageStep::read},
                               {"copy", ImageStep::copy},           {"from-buffer", ImageStep::from_buffer},
                               {"to-buffer", ImageStep::to_buffer}, {"fill", ImageStep::fill},
                               {"map", ImageStep::map_to_write},    {"read-map", ImageStep::map_to_read}};
  const Cases<cl_image_format> formats{
      {"", rgba_floats},
      {";pixel=1", {CL_R, CL_UNSIGNED_INT8}},
      {.id = ";pixel=2", .param = {CL_R, CL_UNSIGNED_INT16}, .thorough_only = true},
      {.id = ";pixel=4", .param = {CL_RGBA, CL_UNSIGNED_INT8}, .thorough_only = true},
      {.id = ";pixel=8", .param = {CL_RGBA, CL_UNSIGNED_INT16}, .thorough_only = true}};
  Cases<RegionSweep> cases;
  for (const auto& format : formats) {
    for (const auto& one : combined(steps, shapes)) {
      cases.push_back({.id = one.id + format.id,
                       .param = {one.param.first, one.param.second, format.param},
                       .thorough_only = format.thorough_only});
    }
  }
  return cases;
}

}  // namespace

// Each command has a path for each type of image, and often another for a region that spans whole rows, or whose rows
// are not whole words.
PROBE({.id = "images.regions-of-any-shape",
       .summary = "Each command moves the right pixels for 30 seeded regions of each type of image and size of pixel",
       .spec = api_spec("_image_objects"),
       .rule = "A command reads or changes its region, wherever in the image that lies, and nothing else.",
       .uses = {"clEnqueueWriteImage", "clEnqueueReadImage", "clEnqueueCopyImage", "clEnqueueCopyBufferToImage",
                "clEnqueueCopyImageToBuffer", "clEnqueueFillImage", "clEnqueueMapImage"},
       .needs = {with_images}},
      region_sweeps(tiled_shapes())) {
  cannot_be_recorded("it takes dozens of calls");
  TRIGGER {
    cases.each([&](const RegionSweep& sweep) { sweep_in_its_format(gpu, sweep); });
  }
}

// Drivers turn these commands into those on the buffer, which count bytes. Rusticl leaves the pixel's size out of some,
// and PoCL up to 5.0 crashes in a fill and in a copy to a buffer.
PROBE({.id = "images.regions-of-buffer-image",
       .summary =
           "Each command moves the right pixels for 30 seeded regions of a 1D image buffer, and its buffer shows them",
       .spec = api_spec("_image_objects"),
       .rule = "Every command on images takes a 1D image buffer, with an origin and a region in pixels.",
       .uses = {"image1d_buffer_t", "clEnqueueWriteImage", "clEnqueueReadImage", "clEnqueueCopyImage",
                "clEnqueueCopyBufferToImage", "clEnqueueCopyImageToBuffer", "clEnqueueFillImage", "clEnqueueMapImage"},
       .needs = {with_images, with_opencl(1, 2)},
       .symptom = Symptom::crash},
      region_sweeps(image_type_cases({{small_1d_buffer.type, {131, 1, 1}}}))) {
  cannot_be_recorded("it takes dozens of calls");
  TRIGGER {
    cases.each([&](const RegionSweep& sweep) { sweep_in_its_format(gpu, sweep); });
  }
}

}  // namespace clq
