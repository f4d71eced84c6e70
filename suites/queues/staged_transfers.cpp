// Transfers whose host memory is a mapped region of another buffer.
#include "commands.hpp"

namespace clq {
namespace {

constexpr size_t staged_bytes = 8192;

struct StagedRange {
  size_t host_offset = 0;
  size_t size = staged_bytes;
};

enum class StagedCommand { read, write };

void transfers_through(const Gpu& gpu, cl_uchar* host, StagedCommand command, const StagedRange& range) {
  Octets on_device = varied_bytes(staged_bytes, 1);
  Octets on_host = varied_bytes(staged_bytes, 2);
  const cl::Buffer buffer = gpu.buffer(on_device);
  std::copy(on_host.begin(), on_host.end(), host);
  if (command == StagedCommand::read) {
    gpu.queue.enqueueReadBuffer(buffer, CL_FALSE, 0, range.size, host + range.host_offset);
    std::copy_n(on_device.begin(), range.size, on_host.begin() + range.host_offset);
  } else {
    gpu.queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, range.size, host + range.host_offset);
    std::copy_n(on_host.begin() + range.host_offset, range.size, on_device.begin());
  }
  gpu.queue.finish();
  expect_values("the host's memory", Octets(host, host + staged_bytes), on_host);
  expect_values("the buffer", gpu.read<cl_uchar>(buffer), on_device);
}

}  // namespace

// This is how a program gets pinned memory. A driver that knows the pointer takes another path for it, and Intel's
// was reported to fail such reads on integrated GPUs.
PROBE({.id = "queues.transfers-through-mapped-memory",
       .summary = "Reads and writes may use, as their host memory, any part of another buffer's mapped region",
       .spec = api_spec("clEnqueueMapBuffer"),
       .rule = "A mapped region is host memory until it is unmapped, and a transfer takes any host memory.",
       .uses = {"clEnqueueMapBuffer", "clEnqueueReadBuffer", "clEnqueueWriteBuffer", "CL_MEM_ALLOC_HOST_PTR"},
       .reports = {"https://github.com/intel/compute-runtime/issues/866"},
       .builds_on = {"queues.map-for-writing"}},
      combined(combined(Cases<StagedCommand>{{"read", StagedCommand::read}, {"write", StagedCommand::write}},
                        Cases<StagedRange>{
                            {"whole", {}}, {"start", {.size = 64}}, {"inside", {.host_offset = 4099, .size = 1001}}}),
               Cases<cl_mem_flags>{{"flags=ALLOC_HOST_PTR", CL_MEM_ALLOC_HOST_PTR},
                                   {"flags=READ_WRITE", CL_MEM_READ_WRITE}})) {
  CONTROL {
    Octets plain(staged_bytes);
    transfers_through(gpu, plain.data(), StagedCommand::read, {});
    transfers_through(gpu, plain.data(), StagedCommand::write, {});
  }
  TRIGGER {
    cases.each([&](const std::pair<StagedCommand, StagedRange>& transfer, cl_mem_flags flags) {
      const cl::Buffer stage(gpu.context, flags, staged_bytes);
      auto* mapped = static_cast<cl_uchar*>(
          gpu.queue.enqueueMapBuffer(stage, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, staged_bytes));
      transfers_through(gpu, mapped, transfer.first, transfer.second);
      const Octets staged(mapped, mapped + staged_bytes);
      gpu.queue.enqueueUnmapMemObject(stage, mapped);
      expect_values("the buffer that was mapped", gpu.read<cl_uchar>(stage), staged);
    });
  }
}

}  // namespace clq
