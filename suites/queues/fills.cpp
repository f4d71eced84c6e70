// Filling buffers with a pattern.
#include "commands.hpp"
#include "gates.hpp"

namespace clq {
namespace {

enum class Filling { by_fill_call, by_writing };

// Puts `count` copies of a pattern into the middle of a buffer.
void check_fill(const Gpu& gpu, size_t size, size_t count, Filling filling) {
  if (size == sizeof(cl_long16)) with_full_profile(gpu);
  const Octets pattern = varied_bytes(size, 1);
  Octets expected = varied_bytes((count + 5) * size);
  const cl::Buffer buffer = gpu.buffer(expected);
  const size_t offset = 3 * size, bytes = count * size;
  for (size_t i = 0; i < bytes; ++i) expected[offset + i] = pattern[i % size];
  if (filling == Filling::by_writing) {
    gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, offset, bytes, &expected[offset]);
  } else {
    expect_success("clEnqueueFillBuffer", clEnqueueFillBuffer(gpu.queue(), buffer(), pattern.data(), size, offset,
                                                              bytes, 0, nullptr, nullptr));
  }
  expect_values("the buffer", gpu.read<cl_uchar>(buffer), expected);
}

void check_fills(const Gpu& gpu, const CaseTable<size_t>& sizes, size_t count, Filling filling) {
  sizes.each([&](size_t size) { check_fill(gpu, size, count, filling); });
}

}  // namespace

// Hardware fills with one word, so longer patterns take another path.
PROBE({.id = "queues.fill-patterns",
       .summary = "A buffer can be filled with patterns of 1 to 128 bytes",
       .spec = api_spec("clEnqueueFillBuffer"),
       .rule = "The pattern may be any scalar or vector type, and is repeated over the region and nowhere else.",
       .uses = {"clEnqueueFillBuffer"},
       .needs = {with_opencl(1, 2)},
       .workaround = "Repeat the pattern on the host, and write that."},
      pattern_sizes()) {
  const size_t copies = 37;
  CONTROL { check_fills(gpu, cases, copies, Filling::by_writing); }
  TRIGGER { check_fills(gpu, cases, copies, Filling::by_fill_call); }
  WORKAROUND { check_fills(gpu, cases, copies, Filling::by_writing); }
}

// Boost.Compute writes single values, to get round a bug of Intel's driver.
PROBE({.id = "queues.fill-one-element",
       .summary = "A fill may be as short as its pattern",
       .spec = api_spec("clEnqueueFillBuffer"),
       .rule = "The size is any multiple of the pattern's size.",
       .uses = {"clEnqueueFillBuffer"},
       .reports = {"https://github.com/boostorg/compute/blob/147a3309842e6b8d2769704652ae43519df68bee/include/boost/"
                   "compute/algorithm/fill.hpp"},
       .builds_on = {"queues.fill-patterns"},
       .workaround = "Write a single element with clEnqueueWriteBuffer."},
      pattern_sizes()) {
  TRIGGER { check_fills(gpu, cases, 1, Filling::by_fill_call); }
  WORKAROUND { check_fills(gpu, cases, 1, Filling::by_writing); }
}

// A copy engine takes so many bytes at a time, and a fill by doubling has a remainder.
PROBE({.id = "queues.long-fills",
       .summary = "A fill of just over 512 KiB reaches its last byte, with patterns of 1 to 128 bytes",
       .spec = api_spec("clEnqueueFillBuffer"),
       .rule = "The pattern is repeated over the whole region, however long that is.",
       .uses = {"clEnqueueFillBuffer"},
       .builds_on = {"queues.fill-patterns"}},
      pattern_sizes()) {
  TRIGGER {
    cases.each([&](size_t size) { check_fill(gpu, size, (512 << 10) / size + 37, Filling::by_fill_call); });
  }
}

// The pattern is nearly always a local variable. A command has room for a short one, and may point to a long one.
PROBE({.id = "queues.fill-copies-pattern",
       .summary = "The pattern of a fill may be changed as soon as the call returns",
       .spec = api_spec("clEnqueueFillBuffer"),
       .rule = "The pattern's memory can be reused or freed after the call.",
       .uses = {"clEnqueueFillBuffer"},
       .builds_on = {"queues.fill-patterns", "queues.user-event-releases-command"}}) {
  TRIGGER {
    const bool has_long16 = gpu.info<std::string>(CL_DEVICE_PROFILE) == "FULL_PROFILE";
    for (const size_t size : {sizeof(cl_int), has_long16 ? sizeof(cl_long16) : sizeof(cl_int16)}) {
      const cl::Buffer buffer = gpu.buffer(Octets(2 * size));
      Octets pattern = varied_bytes(size), expected = pattern;
      expected.insert(expected.end(), pattern.begin(), pattern.end());
      UserGate gate(gpu);
      expect_success("clEnqueueFillBuffer", clEnqueueFillBuffer(gpu.queue(), buffer(), pattern.data(), size, 0,
                                                                2 * size, 1, &gate.event(), nullptr));
      std::ranges::fill(pattern, 0xFF);
      gate.open();
      expect_values("the buffer", gpu.read<cl_uchar>(buffer), expected);
    }
  }
}

}  // namespace clq
