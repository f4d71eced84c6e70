// Small pieces of work to put in a queue.
#pragma once

#include <array>

#include "../images/triple.hpp"
#include "probe.hpp"

namespace clq {

using Octets = std::vector<cl_uchar>;
using EventList = std::vector<cl::Event>;

// Whether an object is released while something else still needs it, or only afterwards.
enum class Release { early, late };

inline Cases<size_t> pattern_sizes() { return keyed<size_t>("pattern", {1, 2, 4, 8, 16, 32, 64, 128}); }

// Bytes with no short period, so that a misplaced one shows.
inline Octets varied_bytes(size_t count, size_t seed = 0) {
  Octets bytes(count);
  for (size_t i = 0; i < count; ++i) bytes[i] = static_cast<cl_uchar>(7 * i + i / 251 + 101 * seed + 1);
  return bytes;
}

// For steps that may leave their context unusable, or that need a second one.
inline Gpu in_new_context(const Gpu& gpu) {
  Gpu own{gpu.device, cl::Context(gpu.device)};
  own.queue = own.make_queue();
  return own;
}

inline cl::Buffer sub_buffer_of(cl::Buffer parent, size_t origin, size_t size, cl_mem_flags flags = 0) {
  const cl_buffer_region region{origin, size};
  return parent.createSubBuffer(flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

inline size_t sub_buffer_alignment(const Gpu& gpu) { return gpu.info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8; }

inline void map_and_unmap(const Gpu& gpu, const cl::Buffer& buffer, cl_map_flags access, size_t offset, size_t size) {
  gpu.queue.enqueueUnmapMemObject(buffer, gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, access, offset, size));
}

template <class T>
std::vector<T> read_by_mapping(const Gpu& gpu, const cl::Buffer& buffer, size_t offset, size_t count) {
  auto* mapped = static_cast<T*>(gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, offset, count * sizeof(T)));
  std::vector<T> contents(mapped, mapped + count);
  gpu.queue.enqueueUnmapMemObject(buffer, mapped);
  gpu.queue.finish();
  return contents;
}

// One copy between two buffers of its own, so that nothing but the queue orders it with other commands.
struct LoneCopy {
  cl::Buffer from;
  cl::Buffer to;
  cl::Event event;

  explicit LoneCopy(const Gpu& gpu) : from(gpu.buffer<cl_int>({4, 2})), to(gpu.buffer<cl_int>({0, 0})) {}
  void enqueue(const cl::CommandQueue& queue, const EventList& after = {}) {
    queue.enqueueCopyBuffer(from, to, 0, 0, 2 * sizeof(cl_int), &after, &event);
  }
  void run(const cl::CommandQueue& queue) {
    enqueue(queue);
    queue.finish();
  }
  void expect_done(const Gpu& gpu) const { expect_values("the copy", gpu.read<cl_int>(to), {4, 2}); }
};

// Keeps an in-order queue busy for far longer than a few calls take. A user event cannot do that for a probe that
// releases objects, since releasing anything while a command waits for one is undefined.
struct Backlog {
  cl::Buffer halves;

  Backlog(const Gpu& gpu, const cl::CommandQueue& queue) {
    const size_t half = std::min<cl_ulong>(gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 2, 4 << 20);
    halves = cl::Buffer(gpu.context, CL_MEM_READ_WRITE, 2 * half);
    for (int copy = 0; copy < 32; ++copy) queue.enqueueCopyBuffer(halves, halves, 0, half, half);
  }
};

// Steps do not commute. All probes launch this one kernel at one size, so that a driver compiles it once.
inline constexpr size_t step_items = 64;

inline cl::Kernel step_kernel(const Gpu& gpu) {
  return gpu.kernel("kernel void k(global uint* x, uint n) { x[get_global_id(0)] = x[get_global_id(0)] * 3 + n; }");
}

inline std::vector<cl_uint> step_input() {
  std::vector<cl_uint> values(step_items);
  for (cl_uint i = 0; i < step_items; ++i) values[i] = 10 * i + 1;
  return values;
}

inline std::vector<cl_uint> stepped(std::vector<cl_uint> values, cl_uint n) {
  for (cl_uint& value : values) value = value * 3 + n;
  return values;
}

}  // namespace clq
