// The errors that invalid arguments to buffer calls must give. A region that is out of bounds is so by a few bytes of
// an odd-sized buffer, so that a driver which accepts it stays inside its own padding.
#include "commands.hpp"

namespace clq {
namespace {

struct BadBuffer {
  cl_mem_flags flags = 0;
  size_t size = 64;
  bool has_pointer = false;
  cl_int code = CL_INVALID_VALUE;
  Version since{1, 0};
};

enum class Touch { read, write, copy_from, copy_to, map };

Cases<Touch> touches() {
  return {{"read", Touch::read},
          {"write", Touch::write},
          {"copy-from", Touch::copy_from},
          {"copy-to", Touch::copy_to},
          {"map", Touch::map}};
}

constexpr size_t touched_bytes = 100;

void touch_up_to(const Gpu& gpu, const cl::Buffer& buffer, const cl::Buffer& large, size_t end, Touch touch) {
  const size_t size = 8, at = end - size;
  Octets host(size);
  if (touch == Touch::read) gpu.queue.enqueueReadBuffer(buffer, CL_TRUE, at, size, host.data());
  if (touch == Touch::write) gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, at, size, host.data());
  if (touch == Touch::copy_from) gpu.queue.enqueueCopyBuffer(buffer, large, at, 0, size);
  if (touch == Touch::copy_to) gpu.queue.enqueueCopyBuffer(large, buffer, 0, at, size);
  if (touch == Touch::map) map_and_unmap(gpu, buffer, CL_MAP_READ, at, size);
}

void touch_last_bytes(const Gpu& gpu, const cl::Buffer& buffer, Touch touch) {
  const cl::Buffer large = gpu.buffer(Octets(2 * touched_bytes));
  touch_up_to(gpu, buffer, large, touched_bytes, touch);
  gpu.queue.finish();
}

void expect_refused_past_end(const Gpu& gpu, const cl::Buffer& buffer, Touch touch) {
  const cl::Buffer large = gpu.buffer(Octets(2 * touched_bytes));
  expect_refused(gpu, {CL_INVALID_VALUE}, [&] { touch_up_to(gpu, buffer, large, touched_bytes + 1, touch); });
}

// The defaults are those of a valid read.
struct RectangleRead {
  Triple origin{};
  Triple box{4, 2, 2};
  size_t row_pitch = 10;
  size_t slice_pitch = 20;
  size_t host_row_pitch = 4;
};

// The defaults are those of a valid fill.
struct BadFill {
  size_t pattern = 4;
  size_t offset = 0;
  size_t size = 8;
};

}  // namespace

// A driver that accepts these picks one of the meanings, and not every driver the same one.
PROBE({.id = "queues.buffer-creation-errors",
       .use = Use::invalid,
       .summary = "clCreateBuffer refuses a size of 0, flags that clash and a host pointer that disagrees with them",
       .spec = api_spec("clCreateBuffer"),
       .rule = "These are CL_INVALID_BUFFER_SIZE, CL_INVALID_VALUE and CL_INVALID_HOST_PTR.",
       .uses = {"clCreateBuffer"}},
      Cases<BadBuffer>{
          {"size=0", {.flags = CL_MEM_READ_WRITE, .size = 0, .code = CL_INVALID_BUFFER_SIZE}},
          {"flags=READ_ONLY+WRITE_ONLY", {.flags = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY}},
          {"flags=READ_WRITE+READ_ONLY", {.flags = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY}},
          {"flags=USE_HOST_PTR+ALLOC_HOST_PTR",
           {.flags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, .has_pointer = true}},
          {"flags=USE_HOST_PTR+COPY_HOST_PTR",
           {.flags = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, .has_pointer = true}},
          {"flags=READ_WRITE;host_ptr=given",
           {.flags = CL_MEM_READ_WRITE, .has_pointer = true, .code = CL_INVALID_HOST_PTR}},
          {"flags=USE_HOST_PTR;host_ptr=null", {.flags = CL_MEM_USE_HOST_PTR, .code = CL_INVALID_HOST_PTR}},
          {"flags=COPY_HOST_PTR;host_ptr=null", {.flags = CL_MEM_COPY_HOST_PTR, .code = CL_INVALID_HOST_PTR}},
          {"flags=HOST_READ_ONLY+HOST_NO_ACCESS",
           {.flags = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, .since = {1, 2}}}}) {
  static std::array<cl_uchar, 64> host;
  CONTROL { cl::Buffer(gpu.context, CL_MEM_COPY_HOST_PTR, host.size(), host.data()); }
  TRIGGER {
    cases.each([&](const BadBuffer& bad) {
      with_opencl(bad.since.major, bad.since.minor)(gpu);
      void* pointer = bad.has_pointer ? host.data() : nullptr;
      expect_refused(gpu, {bad.code}, [&] { cl::Buffer(gpu.context, bad.flags, bad.size, pointer); });
    });
  }
}

// This check is all that stands between an off-by-one error and another buffer's data.
PROBE({.id = "queues.transfer-out-of-bounds",
       .use = Use::invalid,
       .summary = "Reads, writes, copies and maps that pass the end of a buffer are refused",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "A region that is out of bounds is CL_INVALID_VALUE.",
       .uses = {"clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clEnqueueCopyBuffer", "clEnqueueMapBuffer"}},
      touches()) {
  const cl::Buffer buffer = gpu.buffer(Octets(touched_bytes));
  CONTROL {
    cases.each([&](Touch touch) { touch_last_bytes(gpu, buffer, touch); });
  }
  TRIGGER {
    cases.each([&](Touch touch) { expect_refused_past_end(gpu, buffer, touch); });
  }
}

// A driver that turns a sub-buffer into its parent before it checks lets a command run on into the next sub-buffer, as
// PoCL up to 6.0 does with the source of a copy.
PROBE({.id = "queues.sub-buffer-out-of-bounds",
       .use = Use::invalid,
       .summary =
           "Reads, writes, copies and maps that pass the end of a sub-buffer are refused, though the parent has room",
       .spec = api_spec("clEnqueueCopyBuffer"),
       .rule = "A region that is out of the bounds of the object that the call names is CL_INVALID_VALUE.",
       .uses = {"clCreateSubBuffer", "clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clEnqueueCopyBuffer",
                "clEnqueueMapBuffer"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"queues.transfer-out-of-bounds"}},
      touches()) {
  const cl::Buffer parent = gpu.buffer(Octets(2 * touched_bytes)), child = sub_buffer_of(parent, 0, touched_bytes);
  CONTROL {
    cases.each([&](Touch touch) { touch_last_bytes(gpu, child, touch); });
  }
  TRIGGER {
    cases.each([&](Touch touch) { expect_refused_past_end(gpu, child, touch); });
  }
}

// The result of an allocation that failed is passed on unchecked.
PROBE({.id = "queues.null-arguments",
       .use = Use::invalid,
       .summary = "Transfers refuse a null buffer, host pointer or pattern",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "A null buffer is CL_INVALID_MEM_OBJECT, and each of the others is CL_INVALID_VALUE.",
       .uses = {"clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clEnqueueCopyBuffer", "clEnqueueMapBuffer",
                "clEnqueueFillBuffer"},
       .symptom = Symptom::crash}) {
  const cl::Buffer buffer = gpu.buffer(Octets(64)), none;
  const cl::CommandQueue& queue = gpu.queue;
  cl_int word = 0;
  CONTROL { queue.enqueueReadBuffer(buffer, CL_TRUE, 0, 4, &word); }
  TRIGGER {
    cases.check<"read;buffer=null">([&] {
      expect_refused(gpu, {CL_INVALID_MEM_OBJECT}, [&] { queue.enqueueReadBuffer(none, CL_TRUE, 0, 4, &word); });
    });
    cases.check<"write;buffer=null">([&] {
      expect_refused(gpu, {CL_INVALID_MEM_OBJECT}, [&] { queue.enqueueWriteBuffer(none, CL_TRUE, 0, 4, &word); });
    });
    cases.check<"copy;dst_buffer=null">(
        [&] { expect_refused(gpu, {CL_INVALID_MEM_OBJECT}, [&] { queue.enqueueCopyBuffer(buffer, none, 0, 0, 4); }); });
    cases.check<"map;buffer=null">(
        [&] { expect_refused(gpu, {CL_INVALID_MEM_OBJECT}, [&] { map_and_unmap(gpu, none, CL_MAP_READ, 0, 4); }); });
    cases.check<"read;ptr=null">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] { queue.enqueueReadBuffer(buffer, CL_TRUE, 0, 4, nullptr); });
    });
    cases.check<"write;ptr=null">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] { queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, 4, nullptr); });
    });
    cases.check<"fill;pattern=null">([&] {
      with_opencl(1, 2)(gpu);
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return clEnqueueFillBuffer(queue(), buffer(), nullptr, 4, 0, 8, 0, nullptr, nullptr); });
    });
  }
}

// A negative offset becomes a huge one, and a check of offset plus size wraps round and lets it through.
PROBE({.id = "queues.offset-that-wraps",
       .use = Use::invalid,
       .summary = "A read whose offset and size add up to more than a size_t holds is refused",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "A region that is out of bounds is CL_INVALID_VALUE.",
       .uses = {"clEnqueueReadBuffer"},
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
    expect_success("the checked read of the last bytes", checked(size - host.size()));
  }
}

// What an overlapping copy gives depends on the direction in which the device copies.
PROBE({.id = "queues.overlapping-copy",
       .use = Use::invalid,
       .summary = "A copy whose source and target overlap is refused",
       .spec = api_spec("clEnqueueCopyBuffer"),
       .rule = "Overlap in one buffer, or between sub-buffers of one parent, is CL_MEM_COPY_OVERLAP.",
       .uses = {"clEnqueueCopyBuffer", "clEnqueueCopyBufferRect"}}) {
  const cl::Buffer buffer = gpu.buffer(Octets(256));
  CONTROL { gpu.queue.enqueueCopyBuffer(buffer, buffer, 0, 16, 16); }
  TRIGGER {
    cases.check<"forwards">([&] {
      expect_refused(gpu, {CL_MEM_COPY_OVERLAP}, [&] { gpu.queue.enqueueCopyBuffer(buffer, buffer, 0, 15, 16); });
    });
    cases.check<"backwards">([&] {
      expect_refused(gpu, {CL_MEM_COPY_OVERLAP}, [&] { gpu.queue.enqueueCopyBuffer(buffer, buffer, 15, 0, 16); });
    });
    cases.check<"rectangles">([&] {
      with_opencl(1, 2)(gpu);
      const Triple from{}, to{3, 1, 0}, box{4, 2, 1};
      const size_t row = 16, slice = 64;
      expect_refused(gpu, {CL_MEM_COPY_OVERLAP},
                     [&] { gpu.queue.enqueueCopyBufferRect(buffer, buffer, from, to, box, row, slice, row, slice); });
    });
    cases.check<"sub-buffers">([&] {
      with_opencl(1, 2)(gpu);
      const cl::Buffer one = sub_buffer_of(buffer, 0, 64), other = sub_buffer_of(buffer, 0, 128);
      expect_refused(gpu, {CL_MEM_COPY_OVERLAP}, [&] { gpu.queue.enqueueCopyBuffer(one, other, 0, 8, 16); });
    });
  }
}

// With eleven numbers to a call, mistakes are common.
PROBE({.id = "queues.rectangle-errors",
       .use = Use::invalid,
       .summary = "A rectangle read refuses an empty or oversized region, and pitches that are too small",
       .spec = api_spec("clEnqueueReadBufferRect"),
       .rule = "Each of these is CL_INVALID_VALUE.",
       .uses = {"clEnqueueReadBufferRect"},
       .needs = {with_opencl(1, 1)}},
      Cases<RectangleRead>{{"rows=max+1", {.origin = {0, 9, 0}, .box = {4, 2, 1}, .slice_pitch = 0}},
                           {"buffer_row_pitch=short", {.row_pitch = 3, .slice_pitch = 21}},
                           {"host_row_pitch=short", {.host_row_pitch = 3}},
                           {"buffer_slice_pitch=short", {.slice_pitch = 15}},
                           {"height=0", {.box = {4, 0, 1}}}}) {
  const cl::Buffer buffer = gpu.buffer(Octets(100));
  Octets host(1000);
  const auto read = [&](const RectangleRead& asked) {
    gpu.queue.enqueueReadBufferRect(buffer, CL_TRUE, asked.origin, Triple{}, asked.box, asked.row_pitch,
                                    asked.slice_pitch, asked.host_row_pitch, 0, host.data());
  };
  CONTROL { read(RectangleRead{}); }
  TRIGGER {
    cases.each([&](const RectangleRead& asked) { expect_refused(gpu, {CL_INVALID_VALUE}, [&] { read(asked); }); });
  }
}

// A struct of twelve bytes is the usual invalid pattern.
PROBE(
    {.id = "queues.fill-errors",
     .use = Use::invalid,
     .summary = "A fill refuses a pattern of an invalid size, and a region that does not fit the pattern or buffer",
     .spec = api_spec("clEnqueueFillBuffer"),
     .rule = "The pattern's size is a power of two up to 128, and divides the offset and size; else CL_INVALID_VALUE.",
     .uses = {"clEnqueueFillBuffer"},
     .builds_on = {"queues.fill-patterns"}},
    Cases<BadFill>{{"pattern=12", {.pattern = 12, .size = 24}},
                   {"pattern=256", {.pattern = 256, .size = 256}},
                   {"offset=unaligned", {.offset = 2}},
                   {"size=unaligned", {.size = 6}},
                   {"region=past-end", {.offset = 296}},
                   {"pattern=0", {.pattern = 0}}}) {
  TRIGGER {
    const cl::Buffer buffer = gpu.buffer(Octets(300));
    const Octets pattern(256);
    cases.each([&](const BadFill& fill) {
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] {
        return clEnqueueFillBuffer(gpu.queue(), buffer(), pattern.data(), fill.pattern, fill.offset, fill.size, 0,
                                   nullptr, nullptr);
      });
    });
  }
}

// A misaligned origin that one device takes is the classic reason for a program to fail on the next.
PROBE({.id = "queues.sub-buffer-errors",
       .use = Use::invalid,
       .summary = "clCreateSubBuffer refuses bad regions, wider access than the parent's, and a sub-buffer as parent",
       .spec = api_spec("clCreateSubBuffer"),
       .rule = "Each of these has its error code, CL_MISALIGNED_SUB_BUFFER_OFFSET among them.",
       .uses = {"clCreateSubBuffer"},
       .needs = {with_opencl(1, 1)}}) {
  const size_t unit = sub_buffer_alignment(gpu);
  const cl::Buffer parent(gpu.context, CL_MEM_READ_ONLY, 2 * unit);
  CONTROL { sub_buffer_of(parent, unit, unit, CL_MEM_READ_ONLY); }
  TRIGGER {
    cases.check<"origin=misaligned">(
        [&] { expect_refused(gpu, {CL_MISALIGNED_SUB_BUFFER_OFFSET}, [&] { sub_buffer_of(parent, unit / 2, 4); }); });
    cases.check<"size=max+1">(
        [&] { expect_refused(gpu, {CL_INVALID_VALUE}, [&] { sub_buffer_of(parent, unit, unit + 1); }); });
    cases.check<"size=0">([&] {
      expect_refused(gpu, {CL_INVALID_BUFFER_SIZE, CL_INVALID_VALUE}, [&] { sub_buffer_of(parent, 0, 0); });
    });
    cases.check<"parent=READ_ONLY;flags=READ_WRITE">(
        [&] { expect_refused(gpu, {CL_INVALID_VALUE}, [&] { sub_buffer_of(parent, 0, 4, CL_MEM_READ_WRITE); }); });
    cases.check<"flags=ALLOC_HOST_PTR">(
        [&] { expect_refused(gpu, {CL_INVALID_VALUE}, [&] { sub_buffer_of(parent, 0, 4, CL_MEM_ALLOC_HOST_PTR); }); });
    cases.check<"parent=sub-buffer">([&] {
      const cl::Buffer child = sub_buffer_of(parent, 0, unit);
      expect_refused(gpu, {CL_INVALID_MEM_OBJECT}, [&] { sub_buffer_of(child, 0, 4); });
    });
  }
}

}  // namespace clq
