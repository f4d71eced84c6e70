// The errors that invalid arguments to buffer calls must give. A region that is out of bounds is so by a few bytes of
// an odd-sized buffer, so that a driver which accepts it stays inside its own padding.
#include "commands.hpp"

namespace clq {
namespace {

void check_refused(const Gpu& gpu, Cases& cases, const std::string& name, const std::vector<cl_int>& codes,
                   const std::function<void()>& call) {
  cases.check(name, [&] {
    const cl_int code = code_of(call);
    gpu.queue.finish();
    expect_code("the call", code, codes);
  });
}

void map_and_unmap(const Gpu& gpu, const cl::Buffer& buffer, cl_map_flags access, size_t offset, size_t size) {
  gpu.queue.enqueueUnmapMemObject(buffer, gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, access, offset, size));
}

}  // namespace

// A driver that accepts these picks one of the meanings, and not every driver the same one.
PROBE({.id = "queues.buffer-creation-errors",
       .use = Use::invalid,
       .summary = "clCreateBuffer refuses a size of 0, flags that clash and a host pointer that disagrees with them",
       .spec = api_spec("clCreateBuffer"),
       .rule = "These are CL_INVALID_BUFFER_SIZE, CL_INVALID_VALUE and CL_INVALID_HOST_PTR."}) {
  static std::array<cl_uchar, 64> host;
  CONTROL { cl::Buffer(gpu.context, CL_MEM_COPY_HOST_PTR, host.size(), host.data()); }
  TRIGGER {
    Cases cases;
    const auto refuses = [&](const std::string& name, cl_mem_flags flags, size_t size, void* pointer, cl_int code) {
      check_refused(gpu, cases, name, {code}, [&] { cl::Buffer(gpu.context, flags, size, pointer); });
    };
    refuses("size 0", CL_MEM_READ_WRITE, 0, nullptr, CL_INVALID_BUFFER_SIZE);
    refuses("read-only and write-only", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64, nullptr, CL_INVALID_VALUE);
    refuses("read-write and read-only", CL_MEM_READ_WRITE | CL_MEM_READ_ONLY, 64, nullptr, CL_INVALID_VALUE);
    refuses("use and allocate", CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 64, &host, CL_INVALID_VALUE);
    refuses("use and copy", CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 64, &host, CL_INVALID_VALUE);
    refuses("a pointer with no flag", CL_MEM_READ_WRITE, 64, &host, CL_INVALID_HOST_PTR);
    refuses("use with no pointer", CL_MEM_USE_HOST_PTR, 64, nullptr, CL_INVALID_HOST_PTR);
    refuses("copy with no pointer", CL_MEM_COPY_HOST_PTR, 64, nullptr, CL_INVALID_HOST_PTR);
    if (gpu.version() >= Version{1, 2}) {
      refuses("two host flags", CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 64, nullptr, CL_INVALID_VALUE);
    }
    cases.expect_all_held();
  }
}

// This check is all that stands between an off-by-one error and another buffer's data.
PROBE({.id = "queues.transfer-out-of-bounds",
       .use = Use::invalid,
       .summary = "Reads, writes, copies and maps that pass the end of a buffer are refused",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "A region that is out of bounds is CL_INVALID_VALUE."}) {
  const cl::Buffer small = gpu.buffer(Octets(100)), large = gpu.buffer(Octets(200));
  Octets host(200);
  const auto ending_at = [&](size_t end, cl_int code) {
    Cases cases;
    const size_t at = end - 8;
    check_refused(gpu, cases, "read", {code}, [&] { gpu.queue.enqueueReadBuffer(small, CL_TRUE, at, 8, host.data()); });
    check_refused(gpu, cases, "write", {code},
                  [&] { gpu.queue.enqueueWriteBuffer(small, CL_TRUE, at, 8, host.data()); });
    check_refused(gpu, cases, "copy from", {code}, [&] { gpu.queue.enqueueCopyBuffer(small, large, at, 0, 8); });
    check_refused(gpu, cases, "copy to", {code}, [&] { gpu.queue.enqueueCopyBuffer(large, small, 0, at, 8); });
    check_refused(gpu, cases, "map", {code}, [&] { map_and_unmap(gpu, small, CL_MAP_READ, at, 8); });
    cases.expect_all_held();
  };
  CONTROL { ending_at(100, CL_SUCCESS); }
  TRIGGER { ending_at(101, CL_INVALID_VALUE); }
}

// The result of an allocation that failed is passed on unchecked.
PROBE({.id = "queues.null-arguments",
       .use = Use::invalid,
       .summary = "Transfers refuse a null buffer, host pointer or pattern",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "A null buffer is CL_INVALID_MEM_OBJECT, and each of the others is CL_INVALID_VALUE.",
       .symptom = Symptom::crash}) {
  const cl::Buffer buffer = gpu.buffer(Octets(64)), none;
  cl_int word = 0;
  CONTROL { gpu.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, 4, &word); }
  TRIGGER {
    Cases cases;
    const auto refuses = [&](const std::string& name, cl_int code, const std::function<void()>& call) {
      check_refused(gpu, cases, name, {code}, call);
    };
    const auto& queue = gpu.queue;
    refuses("read of no buffer", CL_INVALID_MEM_OBJECT, [&] { queue.enqueueReadBuffer(none, CL_TRUE, 0, 4, &word); });
    refuses("write of no buffer", CL_INVALID_MEM_OBJECT, [&] { queue.enqueueWriteBuffer(none, CL_TRUE, 0, 4, &word); });
    refuses("copy to no buffer", CL_INVALID_MEM_OBJECT, [&] { queue.enqueueCopyBuffer(buffer, none, 0, 0, 4); });
    refuses("map of no buffer", CL_INVALID_MEM_OBJECT, [&] { map_and_unmap(gpu, none, CL_MAP_READ, 0, 4); });
    refuses("read to null", CL_INVALID_VALUE, [&] { queue.enqueueReadBuffer(buffer, CL_TRUE, 0, 4, nullptr); });
    refuses("write from null", CL_INVALID_VALUE, [&] { queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, 4, nullptr); });
    if (gpu.version() >= Version{1, 2}) {
      cases.check("fill with no pattern", [&] {
        const cl_int code = clEnqueueFillBuffer(queue(), buffer(), nullptr, 4, 0, 8, 0, nullptr, nullptr);
        expect_code("the call", code, {CL_INVALID_VALUE});
      });
    }
    cases.expect_all_held();
  }
}

// A negative offset becomes a huge one, and a check of offset plus size wraps round and lets it through.
PROBE({.id = "queues.offset-that-wraps",
       .use = Use::invalid,
       .summary = "A read whose offset and size add up to more than a size_t holds is refused",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "A region that is out of bounds is CL_INVALID_VALUE.",
       .builds_on = {"queues.transfer-out-of-bounds"},
       .symptom = Symptom::crash,
       .workaround = "Check the offset against CL_MEM_SIZE, and the size against what is left.",
       .risky = true}) {
  const cl::Buffer buffer = gpu.buffer(Octets(100));
  Octets host(8);
  const size_t minus_four = SIZE_MAX - 3;
  const auto read = [&](size_t offset) {
    return code_of([&] { gpu.queue.enqueueReadBuffer(buffer, CL_TRUE, offset, host.size(), host.data()); });
  };
  TRIGGER { expect_code("clEnqueueReadBuffer at offset -4", read(minus_four), {CL_INVALID_VALUE}); }
  WORKAROUND {
    const size_t size = buffer.getInfo<CL_MEM_SIZE>();
    const auto checked = [&](size_t at) { return at > size || host.size() > size - at ? CL_INVALID_VALUE : read(at); };
    expect_code("the checked read at offset -4", checked(minus_four), {CL_INVALID_VALUE});
    expect_success("the checked read of the last bytes", checked(92));
  }
}

// What an overlapping copy gives depends on the direction in which the device copies.
PROBE({.id = "queues.overlapping-copy",
       .use = Use::invalid,
       .summary = "A copy whose source and target overlap is refused",
       .spec = api_spec("clEnqueueCopyBuffer"),
       .rule = "Overlap in one buffer, or between sub-buffers of one parent, is CL_MEM_COPY_OVERLAP."}) {
  const cl::Buffer buffer = gpu.buffer(Octets(256));
  CONTROL { gpu.queue.enqueueCopyBuffer(buffer, buffer, 0, 16, 16); }
  TRIGGER {
    Cases cases;
    const auto refuses = [&](const std::string& name, const std::function<void()>& copy) {
      check_refused(gpu, cases, name, {CL_MEM_COPY_OVERLAP}, copy);
    };
    refuses("forwards", [&] { gpu.queue.enqueueCopyBuffer(buffer, buffer, 0, 15, 16); });
    refuses("backwards", [&] { gpu.queue.enqueueCopyBuffer(buffer, buffer, 15, 0, 16); });
    if (gpu.version() >= Version{1, 2}) {
      const std::array<size_t, 3> from{}, to{3, 1, 0}, box{4, 2, 1};
      const cl::Buffer one = sub_buffer_of(buffer, 0, 64), other = sub_buffer_of(buffer, 0, 128);
      refuses("rectangles", [&] { gpu.queue.enqueueCopyBufferRect(buffer, buffer, from, to, box, 16, 64, 16, 64); });
      refuses("sub-buffers", [&] { gpu.queue.enqueueCopyBuffer(one, other, 0, 8, 16); });
    }
    cases.expect_all_held();
  }
}

// With eleven numbers to a call, mistakes are common.
PROBE({.id = "queues.rectangle-errors",
       .use = Use::invalid,
       .summary = "A rectangle read refuses an empty or oversized region, and pitches that are too small",
       .spec = api_spec("clEnqueueReadBufferRect"),
       .rule = "Each of these is CL_INVALID_VALUE.",
       .needs = {with_opencl(1, 1)}}) {
  using Triple = std::array<size_t, 3>;
  const cl::Buffer buffer = gpu.buffer(Octets(100));
  Octets host(1000);
  const auto read = [&](const Triple& origin, const Triple& box, size_t row, size_t slice, size_t host_row) {
    gpu.queue.enqueueReadBufferRect(buffer, CL_TRUE, origin, Triple{}, box, row, slice, host_row, 0, host.data());
  };
  CONTROL { read({0, 0, 0}, {4, 2, 2}, 10, 20, 4); }
  TRIGGER {
    Cases cases;
    const auto refuses = [&](const std::string& name, Triple origin, Triple box, size_t row, size_t slice,
                             size_t host_row) {
      check_refused(gpu, cases, name, {CL_INVALID_VALUE}, [&] { read(origin, box, row, slice, host_row); });
    };
    refuses("a row past the end", {0, 9, 0}, {4, 2, 1}, 10, 0, 4);
    refuses("a short row pitch", {0, 0, 0}, {4, 2, 2}, 3, 21, 4);
    refuses("a short host row pitch", {0, 0, 0}, {4, 2, 2}, 10, 20, 3);
    refuses("a short slice pitch", {0, 0, 0}, {4, 2, 2}, 10, 15, 4);
    refuses("a height of 0", {0, 0, 0}, {4, 0, 1}, 10, 20, 4);
    cases.expect_all_held();
  }
}

// A struct of twelve bytes is the usual invalid pattern.
PROBE(
    {.id = "queues.fill-errors",
     .use = Use::invalid,
     .summary = "A fill refuses a pattern of an invalid size, and a region that does not fit the pattern or buffer",
     .spec = api_spec("clEnqueueFillBuffer"),
     .rule = "The pattern's size is a power of two up to 128, and divides the offset and size; else CL_INVALID_VALUE.",
     .builds_on = {"queues.fill-patterns"}}) {
  TRIGGER {
    const cl::Buffer buffer = gpu.buffer(Octets(300));
    const Octets pattern(256);
    Cases cases;
    const auto refuses = [&](const std::string& name, size_t pattern_size, size_t offset, size_t size) {
      cases.check(name, [&] {
        const cl_int code =
            clEnqueueFillBuffer(gpu.queue(), buffer(), pattern.data(), pattern_size, offset, size, 0, nullptr, nullptr);
        gpu.queue.finish();
        expect_code("clEnqueueFillBuffer", code, {CL_INVALID_VALUE});
      });
    };
    refuses("a pattern of 12 bytes", 12, 0, 24);
    refuses("a pattern of 256 bytes", 256, 0, 256);
    refuses("an unaligned offset", 4, 2, 8);
    refuses("an unaligned size", 4, 0, 6);
    refuses("past the end", 4, 296, 8);
    refuses("a pattern of 0 bytes", 0, 0, 8);
    cases.expect_all_held();
  }
}

// A driver that shares the host's memory has no need to track maps, so mistakes pass there and fail elsewhere.
PROBE({.id = "queues.map-errors",
       .use = Use::invalid,
       .summary = "An empty map, map flags that clash and the unmap of an unmapped pointer are refused",
       .spec = api_spec("clEnqueueMapBuffer"),
       .rule = "Each of these is CL_INVALID_VALUE.",
       .needs = {with_opencl(1, 2)},
       .builds_on = {"queues.map-for-reading"}}) {
  TRIGGER {
    const cl::Buffer buffer = gpu.buffer(Octets(100));
    Octets never_mapped(100);
    Cases cases;
    const auto refuses = [&](const std::string& name, const std::function<void()>& call) {
      check_refused(gpu, cases, name, {CL_INVALID_VALUE}, call);
    };
    refuses("size 0", [&] { map_and_unmap(gpu, buffer, CL_MAP_READ, 0, 0); });
    refuses("read and invalidate",
            [&] { map_and_unmap(gpu, buffer, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 8); });
    refuses("unmap of another pointer", [&] { gpu.queue.enqueueUnmapMemObject(buffer, never_mapped.data()); });
    cases.expect_all_held();
  }
}

// Where maps are copies, the later unmap silently undoes what was written through the other.
PROBE({.id = "queues.overlapping-write-maps",
       .use = Use::invalid,
       .summary = "A second map for writing that overlaps the first is refused",
       .spec = api_spec("accessing-mapped-regions"),
       .rule = "Mapping overlapping regions for writing is an error, and gives CL_INVALID_OPERATION.",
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
       .needs = {with_opencl(1, 2)}}) {
  const auto obeys = [&](const std::vector<std::pair<std::string, cl_mem_flags>>& kinds) {
    Cases cases;
    for (const auto& kind : kinds) {
      const cl::Buffer buffer(gpu.context, kind.second, 64);
      const cl_int reading =
          kind.second & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS) ? CL_INVALID_OPERATION : CL_SUCCESS;
      const cl_int writing =
          kind.second & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS) ? CL_INVALID_OPERATION : CL_SUCCESS;
      const auto gives = [&](const std::string& access, cl_int code, const std::function<void()>& call) {
        check_refused(gpu, cases, access + " of " + kind.first, {code}, call);
      };
      cl_int value = 0;
      gives("write", writing, [&] { gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, 4, &value); });
      gives("read", reading, [&] { gpu.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, 4, &value); });
      gives("write map", writing, [&] { map_and_unmap(gpu, buffer, CL_MAP_WRITE, 0, 4); });
      gives("read map", reading, [&] { map_and_unmap(gpu, buffer, CL_MAP_READ, 0, 4); });
      gives("fill", CL_SUCCESS, [&] { gpu.queue.enqueueFillBuffer(buffer, value, 0, 64); });
    }
    cases.expect_all_held();
  };
  CONTROL { obeys({{"a plain buffer", CL_MEM_READ_WRITE}}); }
  TRIGGER {
    obeys({{"read-only", CL_MEM_HOST_READ_ONLY},
           {"write-only", CL_MEM_HOST_WRITE_ONLY},
           {"no-access", CL_MEM_HOST_NO_ACCESS}});
  }
}

// A misaligned origin that one device takes is the classic reason for a program to fail on the next.
PROBE({.id = "queues.sub-buffer-errors",
       .use = Use::invalid,
       .summary = "clCreateSubBuffer refuses bad regions, wider access than the parent's, and a sub-buffer as parent",
       .spec = api_spec("clCreateSubBuffer"),
       .rule = "Each of these has its error code, CL_MISALIGNED_SUB_BUFFER_OFFSET among them.",
       .needs = {with_opencl(1, 1)}}) {
  const size_t unit = sub_buffer_alignment(gpu);
  const cl::Buffer parent(gpu.context, CL_MEM_READ_ONLY, 2 * unit);
  CONTROL { sub_buffer_of(parent, unit, unit, CL_MEM_READ_ONLY); }
  TRIGGER {
    Cases cases;
    const auto refuses = [&](const std::string& name, const cl::Buffer& of, size_t origin, size_t size,
                             cl_mem_flags flags, const std::vector<cl_int>& codes) {
      check_refused(gpu, cases, name, codes, [&] { sub_buffer_of(of, origin, size, flags); });
    };
    refuses("a misaligned origin", parent, unit / 2, 4, 0, {CL_MISALIGNED_SUB_BUFFER_OFFSET});
    refuses("past the end", parent, unit, unit + 1, 0, {CL_INVALID_VALUE});
    refuses("size 0", parent, 0, 0, 0, {CL_INVALID_BUFFER_SIZE, CL_INVALID_VALUE});
    refuses("wider access", parent, 0, 4, CL_MEM_READ_WRITE, {CL_INVALID_VALUE});
    refuses("a host pointer flag", parent, 0, 4, CL_MEM_ALLOC_HOST_PTR, {CL_INVALID_VALUE});
    refuses("of a sub-buffer", sub_buffer_of(parent, 0, unit), 0, 4, 0, {CL_INVALID_MEM_OBJECT});
    cases.expect_all_held();
  }
}

}  // namespace clq
