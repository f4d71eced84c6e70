// The errors that the image and sampler calls owe for invalid arguments.
#include <memory>

#include "host_pixels.hpp"
#include "probe.hpp"
#include "samplers.hpp"

namespace clq {
namespace {

struct Refusals : Cases {
  const Gpu& gpu;
  explicit Refusals(const Gpu& on) : gpu(on) {}

  // Drains the queue before judging, so that a command that was let through does its harm here, every time.
  void of(const std::string& name, const std::vector<cl_int>& codes, const std::function<void()>& call) {
    check(name, [&] {
      const cl_int code = code_of(call);
      code_of([&] { gpu.queue.finish(); });
      expect_code("the call", code, codes);
    });
  }
};

void throw_unless_success(cl_int code) {
  if (code != CL_SUCCESS) throw cl::Error(code, "the call");
}

using Command = std::pair<std::string, std::function<void(const AnyImage&, const Box&)>>;

// Every command that takes a box of an image. The other side of each has room to spare.
std::vector<Command> box_commands(const Gpu& gpu) {
  const cl::CommandQueue queue = gpu.queue;
  const auto host = std::make_shared<std::vector<cl_float>>(4096);
  const cl::Buffer buffer = gpu.buffer(*host);
  const AnyImage other = numbered_image(gpu, {small_2d.type, {16, 16, 1}});
  std::vector<Command> commands{
      {"read", [=](auto& image,
                   auto& box) { queue.enqueueReadImage(image, CL_TRUE, box.origin, box.size, 0, 0, host->data()); }},
      {"write", [=](auto& image,
                    auto& box) { queue.enqueueWriteImage(image, CL_TRUE, box.origin, box.size, 0, 0, host->data()); }},
      {"copy from", [=](auto& image, auto& box) { queue.enqueueCopyImage(image, other, box.origin, {}, box.size); }},
      {"copy to", [=](auto& image, auto& box) { queue.enqueueCopyImage(other, image, {}, box.origin, box.size); }},
      {"copy to a buffer",
       [=](auto& image, auto& box) { queue.enqueueCopyImageToBuffer(image, buffer, box.origin, box.size, 0); }},
      {"copy from a buffer",
       [=](auto& image, auto& box) { queue.enqueueCopyBufferToImage(buffer, image, 0, box.origin, box.size); }},
      {"map", [=](auto& image, auto& box) {
         size_t row = 0, slice = 0;
         queue.enqueueUnmapMemObject(
             image, queue.enqueueMapImage(image, CL_TRUE, CL_MAP_READ, box.origin, box.size, &row, &slice));
       }}};
  if (gpu.version() < Version{1, 2}) return commands;
  commands.emplace_back(
      "fill", [=](auto& image, auto& box) { queue.enqueueFillImage(image, cl_float4{}, box.origin, box.size); });
  return commands;
}

}  // namespace

// An image that is made despite such arguments fails later, far from the mistake.
PROBE({.id = "images.invalid-creation",
       .use = Use::invalid,
       .summary = "Creating an image is refused for bad flags, formats, sizes, pitches and host pointers",
       .spec = api_spec("clCreateImage"),
       .rule = "Each of these has a listed error, except a bad pitch from OpenCL 3.0 on. A bad size or pitch may be "
               "reported as either the size or the descriptor.",
       .needs = {with_images}}) {
  CONTROL { numbered_image(gpu, small_2d); }
  TRIGGER {
    Refusals refusals(gpu);
    auto pixels = numbered_pixels(small_3d.size);
    const std::vector<cl_int> bad_size{CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR};
    const std::vector<cl_int> bad_format{CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED};
    const auto creating = [&](cl_mem_flags flags, ImageStore store = {}, cl_image_format format = rgba_floats,
                              Triple size = small_2d.size) {
      return [=, &gpu] { make_image(gpu, {small_2d.type, size}, format, flags, store); };
    };
    refusals.of("read-only and write-only", {CL_INVALID_VALUE}, creating(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY));
    refusals.of("no host pointer to copy", {CL_INVALID_HOST_PTR}, creating(CL_MEM_COPY_HOST_PTR));
    refusals.of("host pointer without a flag", {CL_INVALID_HOST_PTR}, creating(CL_MEM_READ_ONLY, {pixels.data()}));
    refusals.of("unknown channel order", bad_format, creating(CL_MEM_READ_ONLY, {}, {1, CL_FLOAT}));
    refusals.of("unknown channel type", bad_format, creating(CL_MEM_READ_ONLY, {}, {CL_RGBA, 1}));
    refusals.of("RGBA packed as 565", bad_format, creating(CL_MEM_READ_ONLY, {}, {CL_RGBA, CL_UNORM_SHORT_565}));
    refusals.of("width of 0", bad_size, creating(CL_MEM_READ_ONLY, {}, rgba_floats, {0, 5, 1}));
    refusals.of("height of 0", bad_size, creating(CL_MEM_READ_ONLY, {}, rgba_floats, {7, 0, 1}));
    refusals.expect_all_held();

    Refusals pitches(gpu);
    pitches.of("pitch without a host pointer", bad_size, creating(CL_MEM_READ_ONLY, {nullptr, 8 * pixel_bytes}));
    pitches.of("pitch shorter than a row", bad_size, creating(CL_MEM_COPY_HOST_PTR, {pixels.data(), 6 * pixel_bytes}));
    pitches.of("pitch with part of a pixel", bad_size,
               creating(CL_MEM_COPY_HOST_PTR, {pixels.data(), 7 * pixel_bytes + 4}));
    required_if(gpu.version() < Version{3, 0}, [&] { pitches.expect_all_held(); });
  }
}

// A command that is let through reads or overwrites whatever lies after the image.
PROBE({.id = "images.region-out-of-bounds",
       .use = Use::invalid,
       .summary = "Reads, writes, copies, maps and fills are refused for a box that leaves the image",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "A region that is out of bounds is CL_INVALID_VALUE, as is one with a third coordinate in a 2D image.",
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .symptom = Symptom::crash}) {
  // Spare memory behind the image keeps a command that is let through off the heap, on drivers that use it in place.
  auto memory = numbered_pixels(small_3d.size);
  const AnyImage image = make_image(gpu, small_2d, rgba_floats, CL_MEM_USE_HOST_PTR, {memory.data()});
  CONTROL {
    for (const auto& [name, command] : box_commands(gpu)) command(image, {{6, 4, 0}, {1, 1, 1}});
    gpu.queue.finish();
  }
  TRIGGER {
    Refusals refusals(gpu);
    const auto refuse = [&](const char* where, const Box& box) {
      for (const Command& command : box_commands(gpu)) {
        refusals.of(command.first + where, {CL_INVALID_VALUE}, [&] { command.second(image, box); });
      }
      refusals.expect_all_held();
    };
    // The first box only runs on into the next row. A driver that fails it is spared those that leave its memory.
    refuse(" past the right edge", {{6, 0, 0}, {2, 1, 1}});
    refuse(" past the last row", {{0, 4, 0}, {1, 2, 1}});
    refuse(" in a second slice", {{0, 0, 1}, {1, 1, 1}});
  }
}

// The usual way to get here is to leave the depth of a 2D region at 0. A driver that allows it moves nothing.
PROBE({.id = "images.empty-region",
       .use = Use::invalid,
       .summary = "Reads, writes, copies, maps and fills are refused for a region with a side of 0",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "No value of a region may be 0, and breaking that rule is CL_INVALID_VALUE.",
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.region-transfer"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    const AnyImage image = numbered_image(gpu, small_2d);
    Refusals refusals(gpu);
    for (const Command& command : box_commands(gpu)) {
      refusals.of(command.first + " of no width", {CL_INVALID_VALUE}, [&] { command.second(image, {{}, {0, 1, 1}}); });
      refusals.of(command.first + " of no depth", {CL_INVALID_VALUE}, [&] { command.second(image, {{}, {1, 1, 0}}); });
    }
    refusals.expect_all_held();
  }
}

// Each of these would copy garbage, or move pixels that the image's flags keep from the host.
PROBE(
    {.id = "images.forbidden-transfers",
     .use = Use::invalid,
     .summary = "Copies that overlap, mix formats or overrun a buffer are refused, as is host access against the flags",
     .spec = api_spec("clEnqueueCopyImage"),
     .rule = "These are CL_MEM_COPY_OVERLAP, CL_IMAGE_FORMAT_MISMATCH, CL_INVALID_VALUE and CL_INVALID_OPERATION.",
     .needs = {with_images},
     .builds_on = {"images.region-transfer"}}) {
  const AnyImage image = numbered_image(gpu, small_2d);
  const Triple two{2, 2, 1};
  CONTROL { gpu.queue.enqueueCopyImage(image, image, {}, {2, 0, 0}, two); }
  TRIGGER {
    const AnyImage integers = make_image(gpu, small_2d, {CL_RGBA, CL_SIGNED_INT32});
    const cl::Buffer buffer = gpu.buffer(numbered_pixels(two));
    Refusals refusals(gpu);
    refusals.of("overlapping copy", {CL_MEM_COPY_OVERLAP}, [&] {
      gpu.queue.enqueueCopyImage(image, image, {}, {1, 1, 0}, two);
    });
    refusals.of("copy between formats", {CL_IMAGE_FORMAT_MISMATCH},
                [&] { gpu.queue.enqueueCopyImage(image, integers, {}, {}, two); });
    refusals.of("copy from past a buffer's end", {CL_INVALID_VALUE},
                [&] { gpu.queue.enqueueCopyBufferToImage(buffer, image, pixel_bytes, {}, two); });
    for (const Command& command : box_commands(gpu)) {
      if (gpu.version() < Version{1, 2} || command.first.starts_with("copy") || command.first == "fill") continue;
      const AnyImage closed = numbered_image(gpu, small_2d, CL_MEM_HOST_NO_ACCESS);
      refusals.of(command.first + " without host access", {CL_INVALID_OPERATION}, [&] {
        command.second(closed, {{}, two});
      });
    }
    refusals.expect_all_held();
  }
}

// Most drivers ignore the pitch, so a program that passes the image's size there breaks on the few that check it.
PROBE(
    {.id = "images.slice-pitch-for-2d-transfer",
     .use = Use::invalid,
     .summary = "A read or write of a 2D image is refused if it gives a slice pitch",
     .spec = api_spec("clEnqueueReadImage"),
     .rule = "The slice pitch must be 0 for 1D and 2D images. Since revision 3.0.8 another value is CL_INVALID_VALUE.",
     .reports = {"https://github.com/KhronosGroup/OpenCL-Docs/issues/624"},
     .needs = {with_images, with_opencl(3, 0)},
     .builds_on = {"images.region-transfer"}}) {
  TRIGGER {
    const AnyImage image = numbered_image(gpu, small_2d);
    auto pixels = numbered_pixels(image.size);
    const Grid host = grid_in(pixels, image.size);
    Refusals refusals(gpu);
    refusals.of("read", {CL_INVALID_VALUE},
                [&] { gpu.queue.enqueueReadImage(image, CL_TRUE, {}, image.size, host.row, host.slice, host.first); });
    refusals.of("write", {CL_INVALID_VALUE},
                [&] { gpu.queue.enqueueWriteImage(image, CL_TRUE, {}, image.size, host.row, host.slice, host.first); });
    refusals.expect_all_held();
  }
}

// Intel's CPU runtime accepts a fill with no colour, and then crashes.
PROBE({.id = "images.null-pointers",
       .use = Use::invalid,
       .summary = "A null host pointer, map pitch or fill colour is refused",
       .spec = api_spec("clEnqueueFillImage"),
       .rule = "Each of these is a listed cause of CL_INVALID_VALUE.",
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    const AnyImage image = numbered_image(gpu, small_2d);
    const Triple origin{};
    Refusals refusals(gpu);
    refusals.of("read to nowhere", {CL_INVALID_VALUE},
                [&] { gpu.queue.enqueueReadImage(image, CL_TRUE, origin, image.size, 0, 0, nullptr); });
    refusals.of("write from nowhere", {CL_INVALID_VALUE},
                [&] { gpu.queue.enqueueWriteImage(image, CL_TRUE, origin, image.size, 0, 0, nullptr); });
    refusals.of("map with no row pitch", {CL_INVALID_VALUE},
                [&] { gpu.queue.enqueueMapImage(image, CL_TRUE, CL_MAP_READ, origin, image.size, nullptr, nullptr); });
    refusals.of("fill with no colour", {CL_INVALID_VALUE}, [&] {
      skip_unless(gpu.version() >= Version{1, 2}, "there are no fills");
      throw_unless_success(
          clEnqueueFillImage(gpu.queue(), image(), nullptr, origin.data(), image.size.data(), 0, nullptr, nullptr));
    });
    refusals.expect_all_held();
  }
}

// The kernel's CLK_ constants have other values than the host's CL_ ones, and are easily passed in their place.
PROBE({.id = "images.invalid-sampler",
       .use = Use::invalid,
       .summary = "A sampler is refused for an unknown mode, and for an unknown or repeated property",
       .spec = api_spec("clCreateSamplerWithProperties"),
       .rule = "A mode that is not valid is CL_INVALID_VALUE, as is a property that is unknown or given twice.",
       .needs = {with_images}}) {
  CONTROL { make_sampler(gpu); }
  TRIGGER {
    Refusals refusals(gpu);
    refusals.of("unknown addressing mode", {CL_INVALID_VALUE}, [&] { make_sampler(gpu, {CL_TRUE, 2}); });
    refusals.of("unknown filter", {CL_INVALID_VALUE}, [&] { make_sampler(gpu, {CL_TRUE, CL_ADDRESS_CLAMP, 0x10}); });
    const auto listing = [&](const char* name, const std::vector<cl_sampler_properties>& list) {
      refusals.of(name, {CL_INVALID_VALUE, CL_INVALID_PROPERTY}, [&] { sampler_from_properties(gpu, list); });
    };
    listing("unknown property", {1, CL_TRUE, 0});
    listing("unknown filter as a property", {CL_SAMPLER_FILTER_MODE, 0x10, 0});
    listing("repeated property",
            {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0});
    refusals.expect_all_held();
  }
}

}  // namespace clq
