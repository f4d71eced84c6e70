// Image commands that are given no origin or no region. The C++ bindings cannot make these calls.
#include "host_pixels.hpp"
#include "probe.hpp"

namespace clq {
namespace {

enum class MissingTriple { origin, region };

cl_int code_of_command(const Gpu& gpu, cl_command_type command, const size_t* origin, const size_t* region) {
  const AnyImage image = numbered_image(gpu, small_2d), other = numbered_image(gpu, small_2d);
  cl_float4 pixel{};
  const cl::Buffer buffer = gpu.buffer<cl_float>({0, 0, 0, 0});
  const Triple corner{};
  cl_command_queue queue = gpu.queue();
  switch (command) {
    case CL_COMMAND_READ_IMAGE:
      return clEnqueueReadImage(queue, image(), CL_TRUE, origin, region, 0, 0, &pixel, 0, nullptr, nullptr);
    case CL_COMMAND_WRITE_IMAGE:
      return clEnqueueWriteImage(queue, image(), CL_TRUE, origin, region, 0, 0, &pixel, 0, nullptr, nullptr);
    case CL_COMMAND_COPY_IMAGE:
      return clEnqueueCopyImage(queue, other(), image(), corner.data(), origin, region, 0, nullptr, nullptr);
    case CL_COMMAND_COPY_IMAGE_TO_BUFFER:
      return clEnqueueCopyImageToBuffer(queue, image(), buffer(), origin, region, 0, 0, nullptr, nullptr);
    case CL_COMMAND_COPY_BUFFER_TO_IMAGE:
      return clEnqueueCopyBufferToImage(queue, buffer(), image(), 0, origin, region, 0, nullptr, nullptr);
    default:
      return clEnqueueFillImage(queue, image(), &pixel, origin, region, 0, nullptr, nullptr);
  }
}

}  // namespace

// A launch takes a null offset for zero, which leads people to pass a null origin here.
PROBE({.id = "images.null-origin-or-region",
       .use = Use::invalid,
       .summary = "Reads, writes, copies and fills of an image refuse a null origin and a null region",
       .spec = api_spec("clEnqueueFillImage"),
       .rule = "Each is a listed cause of CL_INVALID_VALUE.",
       .uses = {"clEnqueueReadImage", "clEnqueueWriteImage", "clEnqueueCopyImage", "clEnqueueCopyImageToBuffer",
                "clEnqueueCopyBufferToImage", "clEnqueueFillImage"},
       .needs = {with_opencl(3, 0), with_images},
       .builds_on = {"images.region-transfer"},
       .symptom = Symptom::crash},
      combined(Cases<cl_command_type>{{"read", CL_COMMAND_READ_IMAGE},
                                      {"write", CL_COMMAND_WRITE_IMAGE},
                                      {"copy", CL_COMMAND_COPY_IMAGE},
                                      {"copy-to-buffer", CL_COMMAND_COPY_IMAGE_TO_BUFFER},
                                      {"copy-from-buffer", CL_COMMAND_COPY_BUFFER_TO_IMAGE},
                                      {"fill", CL_COMMAND_FILL_IMAGE}},
               Cases<MissingTriple>{{"origin=null", MissingTriple::origin}, {"region=null", MissingTriple::region}})) {
  TRIGGER {
    const Triple corner{}, one_pixel{1, 1, 1};
    cases.each([&](cl_command_type command, MissingTriple missing) {
      const size_t* origin = missing == MissingTriple::origin ? nullptr : corner.data();
      const size_t* region = missing == MissingTriple::region ? nullptr : one_pixel.data();
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] { return code_of_command(gpu, command, origin, region); });
    });
  }
}

}  // namespace clq
