// The errors that invalid maps must give, and accesses that a buffer's flags rule out.
#include "commands.hpp"

namespace clq {
namespace {

enum class HostAccess { write, read, write_map, invalidating_map, read_map, fill };

Cases<HostAccess> host_accesses() {
  return {{"write", HostAccess::write},         {"read", HostAccess::read},
          {"write-map", HostAccess::write_map}, {"invalidating-map", HostAccess::invalidating_map},
          {"read-map", HostAccess::read_map},   {"fill", HostAccess::fill}};
}

bool flags_allow(cl_mem_flags flags, HostAccess access) {
  if (access == HostAccess::fill) return true;
  const bool reads = access == HostAccess::read || access == HostAccess::read_map;
  const cl_mem_flags only_the_reverse = reads ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY;
  return !(flags & (only_the_reverse | CL_MEM_HOST_NO_ACCESS));
}

Cases<std::pair<cl_mem_flags, HostAccess>> host_access_cases() {
  const Cases<cl_mem_flags> limits{{"flags=HOST_READ_ONLY", CL_MEM_HOST_READ_ONLY},
                                   {"flags=HOST_WRITE_ONLY", CL_MEM_HOST_WRITE_ONLY},
                                   {"flags=HOST_NO_ACCESS", CL_MEM_HOST_NO_ACCESS}};
  auto all = combined(limits, host_accesses());
  for (auto& one : all) {
    if (flags_allow(one.param.first, one.param.second)) one.use = Use::valid;
  }
  return all;
}

void check_host_access(const Gpu& gpu, cl_mem_flags flags, HostAccess access) {
  const size_t size = 64;
  const cl::Buffer buffer(gpu.context, flags, size);
  cl_int value = 0;
  const auto attempt = [&] {
    if (access == HostAccess::write) gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof value, &value);
    if (access == HostAccess::read) gpu.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof value, &value);
    if (access == HostAccess::write_map) map_and_unmap(gpu, buffer, CL_MAP_WRITE, 0, sizeof value);
    if (access == HostAccess::invalidating_map) map_and_unmap(gpu, buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, size);
    if (access == HostAccess::read_map) map_and_unmap(gpu, buffer, CL_MAP_READ, 0, sizeof value);
    if (access == HostAccess::fill) gpu.queue.enqueueFillBuffer(buffer, value, 0, size);
  };
  if (!flags_allow(flags, access)) return expect_refused(gpu, {CL_INVALID_OPERATION}, attempt);
  attempt();
  gpu.queue.finish();
}

}  // namespace

// A driver that shares the host's memory has no need to track maps, so mistakes pass there and fail elsewhere.
PROBE({.id = "queues.map-errors",
       .use = Use::invalid,
       .summary = "An empty map, map flags that clash and the unmap of an unmapped pointer are refused",
       .spec = api_spec("clEnqueueMapBuffer"),
       .rule = "Each of these is CL_INVALID_VALUE.",
       .uses = {"clEnqueueMapBuffer", "clEnqueueUnmapMemObject"},
       .needs = {with_opencl(1, 2)},
       .builds_on = {"queues.map-for-reading"}}) {
  TRIGGER {
    const cl::Buffer buffer = gpu.buffer(Octets(100));
    cases.check<"map;size=0">(
        [&] { expect_refused(gpu, {CL_INVALID_VALUE}, [&] { map_and_unmap(gpu, buffer, CL_MAP_READ, 0, 0); }); });
    cases.check<"map;flags=READ+WRITE_INVALIDATE_REGION">([&] {
      const cl_map_flags clashing = CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION;
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] { map_and_unmap(gpu, buffer, clashing, 0, 8); });
    });
    cases.check<"unmap;ptr=never-mapped">([&] {
      Octets never_mapped(100);
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] { gpu.queue.enqueueUnmapMemObject(buffer, never_mapped.data()); });
    });
  }
}

// Where maps are copies, the later unmap silently undoes what was written through the other.
PROBE({.id = "queues.overlapping-write-maps",
       .use = Use::invalid,
       .summary = "A second map for writing that overlaps the first is refused",
       .spec = api_spec("accessing-mapped-regions"),
       .rule = "Mapping overlapping regions for writing is an error, and gives CL_INVALID_OPERATION.",
       .uses = {"clEnqueueMapBuffer"},
       .needs = {with_opencl(2, 0)}}) {
  const auto code_of_second_map = [&](size_t offset) {
    const cl::Buffer buffer = gpu.buffer(Octets(256));
    void* first = gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE, 0, 128);
    const cl_int code = code_of([&] { map_and_unmap(gpu, buffer, CL_MAP_WRITE, offset, 128); });
    gpu.queue.enqueueUnmapMemObject(buffer, first);
    gpu.queue.finish();
    return code;
  };
  CONTROL { expect_success("a map beside the first", code_of_second_map(128)); }
  TRIGGER { expect_code("clEnqueueMapBuffer", code_of_second_map(64), {CL_INVALID_OPERATION}); }
}

// The flags let a driver put a buffer where the host cannot reach it.
PROBE({.id = "queues.host-access-flags",
       .use = Use::invalid,
       .summary = "The host is refused the reads, writes and maps that a buffer's CL_MEM_HOST flags rule out",
       .spec = api_spec("CL_MEM_HOST_NO_ACCESS"),
       .rule = "An access that the flags rule out is CL_INVALID_OPERATION, and the others still work.",
       .uses = {"CL_MEM_HOST_READ_ONLY", "CL_MEM_HOST_WRITE_ONLY", "CL_MEM_HOST_NO_ACCESS"},
       .needs = {with_opencl(1, 2)}},
      host_access_cases()) {
  CONTROL {
    for (const Case<HostAccess>& access : host_accesses()) check_host_access(gpu, CL_MEM_READ_WRITE, access.param);
  }
  TRIGGER {
    cases.each([&](cl_mem_flags flags, HostAccess access) { check_host_access(gpu, flags, access); });
  }
}

}  // namespace clq
