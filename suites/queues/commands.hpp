// Small pieces of work to put in a queue.
#pragma once

#include <array>

#include "probe.hpp"

namespace clq {

using Octets = std::vector<cl_uchar>;
using EventList = std::vector<cl::Event>;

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

// One copy between two buffers of its own, so that nothing but the queue orders it with other commands.
struct LoneCopy {
  cl::Buffer from;
  cl::Buffer to;
  cl::Event event;

  explicit LoneCopy(const Gpu& gpu) : from(gpu.buffer<cl_int>({4, 2})), to(gpu.buffer<cl_int>({0, 0})) {}
  void enqueue(const cl::CommandQueue& queue, const EventList& after = {}) {
    queue.enqueueCopyBuffer(from, to, 0, 0, 2 * sizeof(cl_int), &after, &event);
  }
  void expect_done(const Gpu& gpu) const { expect_values("the copy", gpu.read<cl_int>(to), {4, 2}); }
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

// Enqueues one command with this wait list and event, and gives the call's code.
using EnqueueOne = std::function<cl_int(cl_uint count, const cl_event* list, cl_event* event)>;
using CommandCheck = std::function<void(cl_command_type type, const EnqueueOne& enqueue)>;

// Asks one question of each kind of command that the device's version has, in the in-order `gpu.queue`.
inline void check_each_command(const Gpu& gpu, bool with_markers, const CommandCheck& check) {
  static std::array<cl_uint, step_items> host;
  const cl::Buffer first = gpu.buffer(step_input()), second = gpu.buffer(step_input());
  cl::Kernel kernel = step_kernel(gpu);
  gpu.launch(kernel, step_items, cl::NullRange, first, 1U);
  gpu.queue.finish();
  cl_command_queue q = gpu.queue();
  cl_mem a = first(), b = second();
  const size_t at[3] = {}, box[3] = {4, 2, 1}, items = step_items;
  std::vector<void*> maps;
  Cases cases;
  const auto add = [&](const std::string& name, cl_command_type type, const EnqueueOne& enqueue) {
    cases.check(name, [&] { check(type, enqueue); });
    for (; !maps.empty(); maps.pop_back()) clFinish(q), clEnqueueUnmapMemObject(q, a, maps.back(), 0, nullptr, nullptr);
    gpu.queue.finish();
  };
  // clang-format off
  add("kernel", CL_COMMAND_NDRANGE_KERNEL, [&](auto... e) {
    return clEnqueueNDRangeKernel(q, kernel(), 1, nullptr, &items, nullptr, e...); });
  add("read", CL_COMMAND_READ_BUFFER, [&](auto... e) { return clEnqueueReadBuffer(q, a, 0, 0, 8, &host, e...); });
  add("write", CL_COMMAND_WRITE_BUFFER, [&](auto... e) { return clEnqueueWriteBuffer(q, a, 0, 0, 8, &host, e...); });
  add("copy", CL_COMMAND_COPY_BUFFER, [&](auto... e) { return clEnqueueCopyBuffer(q, a, b, 0, 0, 8, e...); });
  add("map", CL_COMMAND_MAP_BUFFER, [&](auto... e) {
    cl_int code = CL_SUCCESS;
    if (void* mapped = clEnqueueMapBuffer(q, a, CL_FALSE, CL_MAP_READ, 0, 8, e..., &code)) maps.push_back(mapped);
    return code; });
  add("unmap", CL_COMMAND_UNMAP_MEM_OBJECT, [&](auto... e) {
    maps.push_back(gpu.queue.enqueueMapBuffer(first, CL_TRUE, CL_MAP_READ, 0, 8));
    const cl_int code = clEnqueueUnmapMemObject(q, a, maps.back(), e...);
    if (code == CL_SUCCESS) maps.pop_back();
    return code; });
  if (gpu.version() >= Version{1, 1}) {
    add("rectangle read", CL_COMMAND_READ_BUFFER_RECT, [&](auto... e) {
      return clEnqueueReadBufferRect(q, a, CL_FALSE, at, at, box, 8, 16, 8, 16, &host, e...); });
    add("rectangle write", CL_COMMAND_WRITE_BUFFER_RECT, [&](auto... e) {
      return clEnqueueWriteBufferRect(q, a, CL_FALSE, at, at, box, 8, 16, 8, 16, &host, e...); });
    add("rectangle copy", CL_COMMAND_COPY_BUFFER_RECT, [&](auto... e) {
      return clEnqueueCopyBufferRect(q, a, b, at, at, box, 8, 16, 8, 16, e...); });
  }
  if (gpu.version() >= Version{1, 2}) {
    add("fill", CL_COMMAND_FILL_BUFFER, [&](auto... e) { return clEnqueueFillBuffer(q, a, &host, 4, 0, 8, e...); });
  }
  if (gpu.version() >= Version{1, 2} && with_markers) {
    add("marker", CL_COMMAND_MARKER, [&](auto... e) { return clEnqueueMarkerWithWaitList(q, e...); });
    add("barrier", CL_COMMAND_BARRIER, [&](auto... e) { return clEnqueueBarrierWithWaitList(q, e...); });
  }
  // clang-format on
  cases.expect_all_held();
}

}  // namespace clq
