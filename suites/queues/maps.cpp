// Mapping buffers into the host's memory.
#include <cstring>

#include "commands.hpp"

namespace clq {
namespace {

Cases<cl_mem_flags> mapped_memory_kinds() {
  return {{"flags=READ_WRITE", CL_MEM_READ_WRITE}, {"flags=ALLOC_HOST_PTR", CL_MEM_ALLOC_HOST_PTR}};
}

enum class Unmapping { after_reading, at_once };

constexpr size_t mapped_write_region = 1000;

struct MappedWrite {
  cl_map_flags access;
  size_t changed;  // Bytes, at the start of the region.
};

// Writes through a map, and checks the whole buffer.
void check_write_by_mapping(const Gpu& gpu, cl_mem_flags flags, const MappedWrite& write) {
  const size_t offset = 4099;
  Octets expected = varied_bytes(8192);
  const cl::Buffer buffer(gpu.context, flags, expected.size());
  gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, expected.size(), expected.data());
  std::copy_n(varied_bytes(write.changed, 1).begin(), write.changed, &expected[offset]);
  void* mapped = gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, write.access, offset, mapped_write_region);
  std::memcpy(mapped, &expected[offset], write.changed);
  gpu.queue.enqueueUnmapMemObject(buffer, mapped);
  expect_values("the buffer", gpu.read<cl_uchar>(buffer), expected);
}

}  // namespace

// A driver with memory of its own maps by copying, and has to get the offset right in both directions.
PROBE({.id = "queues.map-for-reading",
       .summary = "A region mapped for reading shows the buffer's latest bytes, at any offset",
       .spec = api_spec("clEnqueueMapBuffer"),
       .rule = "Once the map has completed, the pointer gives the latest contents of the region.",
       .uses = {"clEnqueueMapBuffer"},
       .workaround = "Use clEnqueueReadBuffer."},
      combined(mapped_memory_kinds(), keyed<size_t>("offset", {0, 1, 4099, 8092}))) {
  const size_t size = 100;
  const Octets data = varied_bytes(8192);
  const auto shows = [&](const std::function<Octets(const cl::Buffer&, size_t)>& fetch) {
    cases.each([&](cl_mem_flags flags, size_t offset) {
      const cl::Buffer buffer(gpu.context, flags, data.size());
      gpu.queue.enqueueCopyBuffer(gpu.buffer(data), buffer, 0, 0, data.size());
      expect_values("the region", fetch(buffer, offset), Octets(&data[offset], &data[offset] + size));
    });
  };
  const auto read = [&](const cl::Buffer& buffer, size_t offset) {
    Octets bytes(size);
    gpu.queue.enqueueReadBuffer(buffer, CL_TRUE, offset, size, bytes.data());
    return bytes;
  };
  CONTROL { shows(read); }
  TRIGGER {
    shows([&](const cl::Buffer& from, size_t offset) { return read_by_mapping<cl_uchar>(gpu, from, offset, size); });
  }
  WORKAROUND { shows(read); }
}

// A driver that takes CL_MAP_WRITE for "write only" sends back rubbish for the bytes that the host did not touch. And
// graphics APIs have a flag that discards the whole buffer, which is not the one for an invalidated region.
PROBE({.id = "queues.map-for-writing",
       .summary = "Writes through a map reach the buffer, and its other bytes are kept",
       .spec = api_spec("CL_MAP_WRITE"),
       .rule = "A region mapped for writing starts with the latest contents. Invalidating discards that region alone.",
       .uses = {"clEnqueueMapBuffer", "clEnqueueUnmapMemObject"},
       .needs = {with_opencl(1, 2)},
       .workaround = "Map with CL_MAP_READ | CL_MAP_WRITE."},
      combined(mapped_memory_kinds(),
               Cases<MappedWrite>{{"map=WRITE", {.access = CL_MAP_WRITE, .changed = 10}},
                                  {"map=WRITE_INVALIDATE_REGION",
                                   {.access = CL_MAP_WRITE_INVALIDATE_REGION, .changed = mapped_write_region}}})) {
  const auto mapped_both_ways = [&](cl_mem_flags flags, const MappedWrite& write) {
    check_write_by_mapping(gpu, flags, {.access = CL_MAP_READ | CL_MAP_WRITE, .changed = write.changed});
  };
  CONTROL { cases.each(mapped_both_ways); }
  TRIGGER {
    cases.each([&](cl_mem_flags flags, const MappedWrite& write) { check_write_by_mapping(gpu, flags, write); });
  }
  WORKAROUND { cases.each(mapped_both_ways); }
}

// The pointer is known as soon as the call returns, so a whole pipeline of maps and unmaps can be enqueued in advance.
// Early Rusticl refuses the unmap.
PROBE({.id = "queues.non-blocking-map",
       .summary = "A non-blocking map gives the data once it completes, and its unmap can be enqueued at once",
       .spec = api_spec("clEnqueueUnmapMemObject"),
       .rule = "Any pointer that a map returned can be unmapped. Only reading through it has to wait for the map.",
       .uses = {"clEnqueueMapBuffer", "clEnqueueUnmapMemObject"},
       .builds_on = {"queues.map-for-reading"},
       .workaround = "Make every map a blocking one."},
      Cases<Unmapping>{{"unmap=after-reading", Unmapping::after_reading}, {"unmap=at-once", Unmapping::at_once}}) {
  const auto maps = [&](cl_bool blocking) {
    cases.each([&](Unmapping unmapping) {
      const Octets data = varied_bytes(64);
      const cl::Buffer buffer = gpu.buffer(data);
      cl::Event event;
      auto* mapped = static_cast<cl_uchar*>(
          gpu.queue.enqueueMapBuffer(buffer, blocking, CL_MAP_READ, 0, data.size(), nullptr, &event));
      if (unmapping == Unmapping::after_reading) {
        event.wait();
        expect_values("the region", Octets(mapped, mapped + data.size()), data);
      }
      gpu.queue.enqueueUnmapMemObject(buffer, mapped);
      expect_values("the buffer", gpu.read<cl_uchar>(buffer), data);
    });
  };
  TRIGGER { maps(CL_NON_BLOCKING); }
  WORKAROUND { maps(CL_BLOCKING); }
}

// A driver that keeps one record for each buffer, or for each address, loses count.
PROBE({.id = "queues.several-maps-at-once",
       .summary = "Overlapping regions can be mapped for reading at once, and unmapped one by one",
       .spec = api_spec("accessing-mapped-regions"),
       .rule = "Any number of maps for reading may overlap, and each has its own unmap.",
       .uses = {"clEnqueueMapBuffer", "clEnqueueUnmapMemObject"},
       .builds_on = {"queues.map-for-reading"}}) {
  TRIGGER {
    const Octets data = varied_bytes(512);
    const cl::Buffer buffer = gpu.buffer(data);
    std::vector<std::pair<size_t, cl_uchar*>> maps;
    for (const size_t offset : {0, 0, 128}) {
      maps.emplace_back(offset,
                        static_cast<cl_uchar*>(gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, offset, 256)));
    }
    for (const auto& [offset, mapped] : maps) {
      expect_values("the region", Octets(mapped, mapped + 256), Octets(&data[offset], &data[offset] + 256));
      gpu.queue.enqueueUnmapMemObject(buffer, mapped);
      gpu.queue.finish();
    }
  }
}

}  // namespace clq
