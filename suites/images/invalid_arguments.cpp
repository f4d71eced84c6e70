// The errors that the image and sampler calls owe for invalid arguments.
#include "host_pixels.hpp"
#include "probe.hpp"
#include "samplers.hpp"

namespace clq {
namespace {

enum class HostPointer { null, given };

struct BadImage {
  std::vector<cl_int> codes;
  cl_mem_flags flags = CL_MEM_READ_ONLY;
  HostPointer host = HostPointer::null;
  size_t row_pitch = 0;
  cl_image_format format = rgba_floats;
  Triple size = small_2d.size;
};

Cases<BadImage> bad_images() {
  const std::vector<cl_int> bad_size{CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR};
  const std::vector<cl_int> bad_format{CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED};
  constexpr cl_uint unknown = 1;
  constexpr size_t row = small_2d.size[0] * pixel_bytes;
  return {
      {"flags=READ_ONLY+WRITE_ONLY", {.codes = {CL_INVALID_VALUE}, .flags = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY}},
      {"flags=COPY_HOST_PTR;host_ptr=null", {.codes = {CL_INVALID_HOST_PTR}, .flags = CL_MEM_COPY_HOST_PTR}},
      {"flags=READ_ONLY;host_ptr=given", {.codes = {CL_INVALID_HOST_PTR}, .host = HostPointer::given}},
      {"order=unknown", {.codes = bad_format, .format = {unknown, CL_FLOAT}}},
      {"type=unknown", {.codes = bad_format, .format = {CL_RGBA, unknown}}},
      {"order=RGBA;type=UNORM_SHORT_565", {.codes = bad_format, .format = {CL_RGBA, CL_UNORM_SHORT_565}}},
      {"width=0", {.codes = bad_size, .size = {0, 5, 1}}},
      {"height=0", {.codes = bad_size, .size = {7, 0, 1}}},
      {"pitch=given;host_ptr=null", {.codes = bad_size, .row_pitch = row + pixel_bytes}},
      {"pitch=row-pixel",
       {.codes = bad_size, .flags = CL_MEM_COPY_HOST_PTR, .host = HostPointer::given, .row_pitch = row - pixel_bytes}},
      {"pitch=row+4",
       {.codes = bad_size, .flags = CL_MEM_COPY_HOST_PTR, .host = HostPointer::given, .row_pitch = row + 4}},
  };
}

// The commands that take a box of an image.
enum class BoxCommand { read, write, copy_from, copy_to, copy_to_buffer, copy_from_buffer, map, fill };

Cases<BoxCommand> box_commands() {
  return {{"read", BoxCommand::read},
          {"write", BoxCommand::write},
          {"copy-from", BoxCommand::copy_from},
          {"copy-to", BoxCommand::copy_to},
          {"copy-to-buffer", BoxCommand::copy_to_buffer},
          {"copy-from-buffer", BoxCommand::copy_from_buffer},
          {"map", BoxCommand::map},
          {"fill", BoxCommand::fill}};
}

// The other side of those commands, with room to spare.
struct Counterparts {
  std::vector<cl_float> host;
  cl::Buffer buffer;
  AnyImage image;

  explicit Counterparts(const Gpu& gpu)
      : host(4096), buffer(gpu.buffer(host)), image(numbered_image(gpu, {small_2d.type, {16, 16, 1}})) {}
};

bool has_command(const Gpu& gpu, BoxCommand command) {
  return command != BoxCommand::fill || gpu.version() >= Version{1, 2};
}

void enqueue_box(const Gpu& gpu, BoxCommand command, const AnyImage& image, const Box& box, Counterparts& other) {
  skip_unless(has_command(gpu, command), "fills came with OpenCL 1.2");
  switch (command) {
    case BoxCommand::read:
      gpu.queue.enqueueReadImage(image, CL_TRUE, box.origin, box.size, 0, 0, other.host.data());
      break;
    case BoxCommand::write:
      gpu.queue.enqueueWriteImage(image, CL_TRUE, box.origin, box.size, 0, 0, other.host.data());
      break;
    case BoxCommand::copy_from:
      gpu.queue.enqueueCopyImage(image, other.image, box.origin, {}, box.size);
      break;
    case BoxCommand::copy_to:
      gpu.queue.enqueueCopyImage(other.image, image, {}, box.origin, box.size);
      break;
    case BoxCommand::copy_to_buffer:
      gpu.queue.enqueueCopyImageToBuffer(image, other.buffer, box.origin, box.size, 0);
      break;
    case BoxCommand::copy_from_buffer:
      gpu.queue.enqueueCopyBufferToImage(other.buffer, image, 0, box.origin, box.size);
      break;
    case BoxCommand::map: {
      size_t row = 0, slice = 0;
      void* pixels = gpu.queue.enqueueMapImage(image, CL_TRUE, CL_MAP_READ, box.origin, box.size, &row, &slice);
      gpu.queue.enqueueUnmapMemObject(image, pixels);
      break;
    }
    case BoxCommand::fill:
      gpu.queue.enqueueFillImage(image, cl_float4{}, box.origin, box.size);
      break;
  }
}

// Unlike the others, this box only runs on into the next row, and so stays in the image's memory.
constexpr Box past_right_edge{{6, 0, 0}, {2, 1, 1}};

Cases<Box> boxes_out_of_bounds() {
  return {{"x=past-end", past_right_edge}, {"y=past-end", {{0, 4, 0}, {1, 2, 1}}}, {"z=1", {{0, 0, 1}, {1, 1, 1}}}};
}

}  // namespace

// An image that is made despite such arguments fails later, far from the mistake.
PROBE({.id = "images.invalid-creation",
       .use = Use::invalid,
       .summary = "Creating an image is refused for bad flags, formats, sizes, pitches and host pointers",
       .spec = api_spec("clCreateImage"),
       .rule = "Each of these has a listed error, except a bad pitch from OpenCL 3.0 on. A bad size or pitch may be "
               "reported as either the size or the descriptor.",
       .uses = {"clCreateImage", "clCreateImage2D"},
       .needs = {with_images}},
      bad_images()) {
  CONTROL { numbered_image(gpu, small_2d); }
  TRIGGER {
    auto pixels = numbered_pixels(small_3d.size);
    cases.each([&](const BadImage& bad) {
      const ImageStore store{bad.host == HostPointer::given ? pixels.data() : nullptr, bad.row_pitch};
      required_if(bad.row_pitch == 0 || gpu.version() < Version{3, 0}, [&] {
        expect_refused(gpu, bad.codes, [&] {
          make_image(gpu, {small_2d.type, bad.size}, bad.format, bad.flags, store);
        });
      });
    });
  }
}

// A command that is let through reads or overwrites whatever lies after the image.
PROBE({.id = "images.region-out-of-bounds",
       .use = Use::invalid,
       .summary = "Reads, writes, copies, maps and fills are refused for a box that leaves the image",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "A region that is out of bounds is CL_INVALID_VALUE, as is one with a third coordinate in a 2D image.",
       .uses = {"clEnqueueReadImage", "clEnqueueWriteImage", "clEnqueueCopyImage", "clEnqueueCopyImageToBuffer",
                "clEnqueueCopyBufferToImage", "clEnqueueMapImage", "clEnqueueFillImage"},
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .symptom = Symptom::crash},
      combined(box_commands(), boxes_out_of_bounds())) {
  // Spare memory behind the image keeps a command that is let through off the heap, on drivers that use it in place.
  auto memory = numbered_pixels(small_3d.size);
  const AnyImage image = make_image(gpu, small_2d, rgba_floats, CL_MEM_USE_HOST_PTR, {memory.data()});
  Counterparts other(gpu);
  CONTROL {
    const Box last_pixel{{6, 4, 0}, {1, 1, 1}};
    for (const auto& command : box_commands()) {
      if (has_command(gpu, command.param)) enqueue_box(gpu, command.param, image, last_pixel, other);
    }
    gpu.queue.finish();
  }
  // A driver that is lax about bounds would corrupt its heap, and then crash or not by chance.
  const auto skip_if_lax = [&] {
    for (const auto& command : box_commands()) {
      if (!has_command(gpu, command.param)) continue;
      const cl_int code = code_of([&] { enqueue_box(gpu, command.param, image, past_right_edge, other); });
      gpu.queue.finish();
      skip_unless(code != CL_SUCCESS, "the driver takes a box past the right edge, so this one is not safe to try");
    }
  };
  TRIGGER {
    cases.each([&](BoxCommand command, const Box& box) {
      if (box.origin != past_right_edge.origin) skip_if_lax();
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] { enqueue_box(gpu, command, image, box, other); });
    });
  }
}

// The usual way to get here is to leave the depth of a 2D region at 0. A driver that allows it moves nothing.
PROBE({.id = "images.empty-region",
       .use = Use::invalid,
       .summary = "Reads, writes, copies, maps and fills are refused for a region with a side of 0",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "No value of a region may be 0, and breaking that rule is CL_INVALID_VALUE.",
       .uses = {"clEnqueueReadImage", "clEnqueueWriteImage", "clEnqueueCopyImage", "clEnqueueCopyImageToBuffer",
                "clEnqueueCopyBufferToImage", "clEnqueueMapImage", "clEnqueueFillImage"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.region-transfer"},
       .symptom = Symptom::crash},
      combined(box_commands(), Cases<Triple>{{"width=0", {0, 1, 1}}, {"depth=0", {1, 1, 0}}})) {
  TRIGGER {
    const AnyImage image = numbered_image(gpu, small_2d);
    Counterparts other(gpu);
    cases.each([&](BoxCommand command, const Triple& region) {
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] { enqueue_box(gpu, command, image, {{}, region}, other); });
    });
  }
}

// Each of these would copy garbage, or move pixels that the image's flags keep from the host.
PROBE(
    {.id = "images.forbidden-transfers",
     .use = Use::invalid,
     .summary = "Copies that overlap, mix formats or overrun a buffer are refused, as is host access against the flags",
     .spec = api_spec("clEnqueueCopyImage"),
     .rule = "These are CL_MEM_COPY_OVERLAP, CL_IMAGE_FORMAT_MISMATCH, CL_INVALID_VALUE and CL_INVALID_OPERATION.",
     .uses = {"clEnqueueCopyImage", "clEnqueueCopyBufferToImage", "CL_MEM_HOST_NO_ACCESS"},
     .needs = {with_images},
     .builds_on = {"images.region-transfer"}},
    Cases<BoxCommand>{{"read;flags=HOST_NO_ACCESS", BoxCommand::read},
                      {"write;flags=HOST_NO_ACCESS", BoxCommand::write},
                      {"map;flags=HOST_NO_ACCESS", BoxCommand::map}}) {
  const AnyImage image = numbered_image(gpu, small_2d);
  const Triple two{2, 2, 1};
  CONTROL { gpu.queue.enqueueCopyImage(image, image, {}, {2, 0, 0}, two); }
  TRIGGER {
    cases.check<"copy;regions=overlapping">([&] {
      const Triple inside_source{1, 1, 0};
      expect_refused(gpu, {CL_MEM_COPY_OVERLAP},
                     [&] { gpu.queue.enqueueCopyImage(image, image, {}, inside_source, two); });
    });
    cases.check<"copy;formats=different">([&] {
      const AnyImage integers = make_image(gpu, small_2d, {CL_RGBA, CL_SIGNED_INT32});
      expect_refused(gpu, {CL_IMAGE_FORMAT_MISMATCH},
                     [&] { gpu.queue.enqueueCopyImage(image, integers, {}, {}, two); });
    });
    cases.check<"copy-from-buffer;source=past-end">([&] {
      const cl::Buffer buffer = gpu.buffer(numbered_pixels(two));
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { gpu.queue.enqueueCopyBufferToImage(buffer, image, pixel_bytes, {}, two); });
    });
    cases.each([&](BoxCommand command) {
      with_opencl(1, 2)(gpu);
      const AnyImage closed = numbered_image(gpu, small_2d, CL_MEM_HOST_NO_ACCESS);
      Counterparts other(gpu);
      expect_refused(gpu, {CL_INVALID_OPERATION}, [&] { enqueue_box(gpu, command, closed, {{}, two}, other); });
    });
  }
}

// Most drivers ignore the pitch, so a program that passes the image's size there breaks on the few that check it.
PROBE(
    {.id = "images.slice-pitch-for-2d-transfer",
     .use = Use::invalid,
     .summary = "A read or write of a 2D image is refused if it gives a slice pitch",
     .spec = api_spec("clEnqueueReadImage"),
     .rule = "The slice pitch must be 0 for 1D and 2D images. Since revision 3.0.8 another value is CL_INVALID_VALUE.",
     .uses = {"clEnqueueReadImage", "clEnqueueWriteImage"},
     .reports = {"https://github.com/KhronosGroup/OpenCL-Docs/issues/624"},
     .needs = {with_images, with_opencl(3, 0)},
     .builds_on = {"images.region-transfer"}}) {
  TRIGGER {
    const AnyImage image = numbered_image(gpu, small_2d);
    auto pixels = numbered_pixels(image.size);
    const PixelGrid host = grid_in(pixels, image.size);
    cases.check<"read">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] {
        gpu.queue.enqueueReadImage(image, CL_TRUE, {}, image.size, host.row, host.slice, host.first);
      });
    });
    cases.check<"write">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] {
        gpu.queue.enqueueWriteImage(image, CL_TRUE, {}, image.size, host.row, host.slice, host.first);
      });
    });
  }
}

// Intel's CPU runtime accepts a fill with no colour, and then crashes.
PROBE({.id = "images.null-pointers",
       .use = Use::invalid,
       .summary = "A null host pointer, map pitch or fill colour is refused",
       .spec = api_spec("clEnqueueFillImage"),
       .rule = "Each of these is a listed cause of CL_INVALID_VALUE.",
       .uses = {"clEnqueueReadImage", "clEnqueueWriteImage", "clEnqueueMapImage", "clEnqueueFillImage"},
       .needs = {with_images},
       .builds_on = {"images.region-transfer"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    const AnyImage image = numbered_image(gpu, small_2d);
    const Triple origin{};
    cases.check<"read;ptr=null">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { gpu.queue.enqueueReadImage(image, CL_TRUE, origin, image.size, 0, 0, nullptr); });
    });
    cases.check<"write;ptr=null">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { gpu.queue.enqueueWriteImage(image, CL_TRUE, origin, image.size, 0, 0, nullptr); });
    });
    cases.check<"map;row_pitch=null">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] {
        gpu.queue.enqueueMapImage(image, CL_TRUE, CL_MAP_READ, origin, image.size, nullptr, nullptr);
      });
    });
    cases.check<"fill;color=null">([&] {
      with_opencl(1, 2)(gpu);
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] {
        return clEnqueueFillImage(gpu.queue(), image(), nullptr, origin.data(), image.size.data(), 0, nullptr, nullptr);
      });
    });
  }
}

// The kernel's CLK_ constants have other values than the host's CL_ ones, and are easily passed in their place.
PROBE({.id = "images.invalid-sampler",
       .use = Use::invalid,
       .summary = "A sampler is refused for an unknown mode, and for an unknown or repeated property",
       .spec = api_spec("clCreateSamplerWithProperties"),
       .rule = "A mode that is not valid is CL_INVALID_VALUE, as is a property that is unknown or given twice.",
       .uses = {"clCreateSampler", "clCreateSamplerWithProperties"},
       .needs = {with_images}}) {
  CONTROL { make_sampler(gpu); }
  TRIGGER {
    constexpr cl_addressing_mode clk_address_clamp_to_edge = 2;
    constexpr cl_filter_mode clk_filter_nearest = 0x10;
    constexpr cl_sampler_properties unknown_property = 1;
    const auto refuses_modes = [&](const SamplerModes& modes) {
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] { make_sampler(gpu, modes); });
    };
    const auto refuses_list = [&](const std::vector<cl_sampler_properties>& list) {
      expect_refused(gpu, {CL_INVALID_VALUE, CL_INVALID_PROPERTY}, [&] { sampler_from_properties(gpu, list); });
    };
    cases.check<"address=unknown">([&] { refuses_modes({CL_TRUE, clk_address_clamp_to_edge}); });
    cases.check<"filter=unknown">([&] { refuses_modes({CL_TRUE, CL_ADDRESS_CLAMP, clk_filter_nearest}); });
    cases.check<"properties;name=unknown">([&] { refuses_list({unknown_property, CL_TRUE, 0}); });
    cases.check<"properties;filter=unknown">([&] { refuses_list({CL_SAMPLER_FILTER_MODE, clk_filter_nearest, 0}); });
    cases.check<"properties;name=repeated">([&] {
      refuses_list({CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0});
    });
  }
}

}  // namespace clq
