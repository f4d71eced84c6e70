// Reading, writing, copying and filling buffers, whole rows or rectangles.
#include "commands.hpp"
#include "gates.hpp"

namespace clq {
namespace {

using Triple = std::array<size_t, 3>;

// Where a box of bytes lies in flat memory.
struct Placement {
  Triple origin;
  size_t row_pitch;
  size_t slice_pitch;
};

// Calls `row(source offset, target offset)` for each row of a box. A pitch of 0 means tightly packed.
void for_each_row(const Triple& box, const Placement& from, const Placement& to,
                  const std::function<void(size_t, size_t)>& row) {
  const auto offset = [&](const Placement& in, size_t y, size_t z) {
    const size_t row_pitch = in.row_pitch ? in.row_pitch : box[0];
    const size_t slice_pitch = in.slice_pitch ? in.slice_pitch : box[1] * row_pitch;
    return in.origin[0] + (in.origin[1] + y) * row_pitch + (in.origin[2] + z) * slice_pitch;
  };
  for (size_t z = 0; z < box[2]; ++z) {
    for (size_t y = 0; y < box[1]; ++y) row(offset(from, y, z), offset(to, y, z));
  }
}

// Moves a box between two runs of `size` bytes by a read, a write and a copy, and checks every byte of each target.
void check_box(const Gpu& gpu, Cases& cases, const std::string& name, size_t size, const Triple& box,
               const Placement& from, const Placement& to, bool row_by_row) {
  const Octets source = varied_bytes(size), background = varied_bytes(size, 1);
  Octets expected = background;
  for_each_row(box, from, to, [&](size_t s, size_t t) { std::copy_n(&source[s], box[0], &expected[t]); });
  const auto& queue = gpu.queue;
  for (const std::string call : {"read", "write", "copy"}) {
    cases.check(name + " " + call, [&] {
      const cl::Buffer in = gpu.buffer(source), out = gpu.buffer(background);
      Octets host = background;
      if (row_by_row) {
        for_each_row(box, from, to, [&](size_t s, size_t t) {
          if (call == "read") queue.enqueueReadBuffer(in, CL_TRUE, s, box[0], &host[t]);
          if (call == "write") queue.enqueueWriteBuffer(out, CL_TRUE, t, box[0], &source[s]);
          if (call == "copy") queue.enqueueCopyBuffer(in, out, s, t, box[0]);
        });
      } else if (call == "read") {
        queue.enqueueReadBufferRect(in, CL_TRUE, from.origin, to.origin, box, from.row_pitch, from.slice_pitch,
                                    to.row_pitch, to.slice_pitch, host.data());
      } else if (call == "write") {
        queue.enqueueWriteBufferRect(out, CL_TRUE, to.origin, from.origin, box, to.row_pitch, to.slice_pitch,
                                     from.row_pitch, from.slice_pitch, source.data());
      } else {
        queue.enqueueCopyBufferRect(in, out, from.origin, to.origin, box, from.row_pitch, from.slice_pitch,
                                    to.row_pitch, to.slice_pitch);
      }
      expect_values("the target", call == "read" ? host : gpu.read<cl_uchar>(out), expected);
    });
  }
}

// Puts `count` copies of a pattern of each size into the middle of a buffer.
void check_fills(const Gpu& gpu, size_t count, bool by_writing) {
  Cases cases;
  const size_t largest = gpu.info<std::string>(CL_DEVICE_PROFILE) == "FULL_PROFILE" ? 128 : 64;
  for (size_t size = 1; size <= largest; size *= 2) {
    cases.check(text(size, "-byte pattern"), [&] {
      const Octets pattern = varied_bytes(size, 1);
      Octets expected = varied_bytes((count + 5) * size);
      const cl::Buffer buffer = gpu.buffer(expected);
      const size_t offset = 3 * size, bytes = count * size;
      for (size_t i = 0; i < bytes; ++i) expected[offset + i] = pattern[i % size];
      if (by_writing) {
        gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, offset, bytes, &expected[offset]);
      } else {
        expect_success("clEnqueueFillBuffer", clEnqueueFillBuffer(gpu.queue(), buffer(), pattern.data(), size, offset,
                                                                  bytes, 0, nullptr, nullptr));
      }
      expect_values("the buffer", gpu.read<cl_uchar>(buffer), expected);
    });
  }
  cases.expect_all_held();
}

}  // namespace

// Copy engines move words or pages, and leave the ragged ends to other code.
PROBE({.id = "queues.transfers-at-any-offset",
       .summary = "Reads, writes and copies move exactly the bytes asked for, at odd offsets and sizes",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "Offsets and sizes are in bytes, and need no alignment."}) {
  const auto moves = [&](const std::vector<Triple>& source_target_sizes) {
    Cases cases;
    for (const Triple& move : source_target_sizes) {
      const std::string name = text(move[2], " bytes from ", move[0], " to ", move[1]);
      check_box(gpu, cases, name, 70000, {move[2], 1, 1}, {{move[0]}}, {{move[1]}}, true);
    }
    cases.expect_all_held();
  };
  CONTROL { moves({{0, 0, 70000}}); }
  TRIGGER { moves({{1, 2, 1}, {3, 5, 17}, {4095, 1, 4099}, {7, 4093, 65537}, {69999, 69999, 1}}); }
}

// Programs meet this with an empty array, or in the last piece of a split.
PROBE({.id = "queues.empty-transfers",
       .kind = Kind::portability,
       .summary = "A read, write or copy of no bytes succeeds and changes nothing",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "OpenCL 3.0 and 3.1 list no error for a size of 0, but do not promise that it succeeds.",
       .workaround = "Enqueue nothing when the size is 0."}) {
  const auto moves = [&](const std::vector<size_t>& sizes, bool leave_out_empty) {
    Cases cases;
    for (const size_t size : sizes) {
      if (size == 0 && leave_out_empty) continue;
      check_box(gpu, cases, text(size, "-byte"), 64, {size, 1, 1}, {{8}}, {{16}}, true);
    }
    cases.expect_all_held();
  };
  CONTROL { moves({4}, false); }
  TRIGGER { moves({4, 0}, false); }
  WORKAROUND { moves({4, 0}, true); }
}

// ArrayFire's writes from static arrays failed on Apple's driver.
PROBE({.id = "queues.write-from-constant-memory",
       .summary = "A buffer can be written from a static constant array",
       .spec = api_spec("clEnqueueWriteBuffer"),
       .rule = "The source is any host memory that can be read.",
       .reports = {"https://github.com/arrayfire/arrayfire/pull/1921"},
       .workaround = "Copy the data to the heap first."}) {
  static constexpr std::array<cl_int, 4096> table{3, 1, 4, 1, 5, 9, 2, 6};
  const std::vector<cl_int> on_heap(table.begin(), table.end());
  const auto writes_from = [&](const cl_int* source) {
    const cl::Buffer buffer = gpu.buffer(std::vector<cl_int>(table.size(), -1));
    gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof table, source);
    expect_values("the buffer", gpu.read<cl_int>(buffer), on_heap);
  };
  CONTROL { writes_from(on_heap.data()); }
  TRIGGER { writes_from(table.data()); }
  WORKAROUND { writes_from(on_heap.data()); }
}

// hashcat clears a buffer with a kernel, and the last few bytes with a write, which Apple's GPU driver refused.
PROBE({.id = "queues.short-write-after-kernel",
       .summary = "The tail of a buffer can be written straight after a kernel has worked on the rest",
       .spec = api_spec("clEnqueueWriteBuffer"),
       .rule = "Any region within the buffer may be written, and an in-order queue does so after the kernel.",
       .reports = {"https://github.com/hashcat/hashcat/pull/2935"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Let a kernel clear the tail too."}) {
  auto before = step_input(), expected = stepped(before, 1);
  before.insert(before.end(), 3, 99), expected.insert(expected.end(), 3, 0);
  const auto clears_tail = [&](const std::function<void(const cl::Buffer&)>& clear) {
    const cl::Buffer buffer = gpu.buffer(before);
    gpu.launch(step_kernel(gpu), step_items, cl::NullRange, buffer, 1U);
    clear(buffer);
    expect_values("x", gpu.read<cl_uint>(buffer), expected);
  };
  TRIGGER {
    clears_tail([&](const cl::Buffer& buffer) {
      const std::array<cl_uint, 3> zeros{};
      gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, step_items * sizeof(cl_uint), sizeof zeros, zeros.data());
    });
  }
  WORKAROUND {
    const auto clear = gpu.kernel("kernel void k(global uint* x, uint from) { x[from + get_global_id(0)] = 0; }");
    clears_tail([&](const cl::Buffer& buffer) { gpu.launch(clear, 3, cl::NullRange, buffer, cl_uint{step_items}); });
  }
}

// OpenCV avoids all three calls on Apple's driver, where transfers of data with gaps went wrong.
PROBE({.id = "queues.rectangles",
       .summary = "Rectangle reads, writes and copies honour their origins and pitches",
       .spec = api_spec("clEnqueueReadBufferRect"),
       .rule = "A byte lies at z times the slice pitch, plus y times the row pitch, plus x. A pitch of 0 is tight.",
       .reports = {"OpenCV environment variable reference, OPENCV_OPENCL_DISABLE_BUFFER_RECT_OPERATIONS"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"queues.transfers-at-any-offset"},
       .workaround = "Transfer each row with the plain call."}) {
  const auto moves_boxes = [&](bool row_by_row) {
    Cases cases;
    check_box(gpu, cases, "2D", 4096, {13, 5, 1}, {{3, 2, 0}, 32, 320}, {{1, 4, 0}, 19, 190}, row_by_row);
    check_box(gpu, cases, "3D", 4096, {7, 3, 4}, {{2, 1, 1}, 16, 96}, {{5, 2, 3}, 21, 147}, row_by_row);
    check_box(gpu, cases, "column", 4096, {1, 40, 1}, {{9, 0, 0}, 64, 0}, {{0, 0, 0}, 0, 0}, row_by_row);
    check_box(gpu, cases, "default pitches", 4096, {8, 4, 3}, {{0, 0, 1}, 0, 0}, {{0, 0, 0}, 12, 0}, row_by_row);
    // A bounds check that counts whole rows or slices refuses these.
    const Placement flat{{12, 13, 0}, 16, 0}, deep{{5, 2, 6}, 8, 32};
    check_box(gpu, cases, "2D to the last byte", 256, {4, 3, 1}, flat, flat, row_by_row);
    check_box(gpu, cases, "3D to the last byte", 256, {3, 2, 2}, deep, deep, row_by_row);
    cases.expect_all_held();
  };
  TRIGGER { moves_boxes(false); }
  WORKAROUND { moves_boxes(true); }
}

// Halo exchanges do this. The spans of the two rectangles overlap, though no byte is in both.
PROBE({.id = "queues.rectangle-within-one-buffer",
       .summary = "Columns can be copied to other columns of the same buffer",
       .spec = api_spec("check-copy-overlap"),
       .rule = "CL_MEM_COPY_OVERLAP is for regions that share a byte.",
       .builds_on = {"queues.rectangles"},
       .workaround = "Copy through a second buffer."}) {
  const Triple box{4, 8, 1}, left{0, 0, 0}, right{8, 0, 0};
  Octets expected = varied_bytes(256);
  const cl::Buffer grid = gpu.buffer(expected), spare = gpu.buffer(expected);
  for (size_t row = 0; row < 8; ++row) std::copy_n(&expected[16 * row], 4, &expected[16 * row + 8]);
  const auto copy = [&](const cl::Buffer& from, const cl::Buffer& to, const Triple& target) {
    gpu.queue.enqueueCopyBufferRect(from, to, left, target, box, 16, 128, 16, 128);
  };
  CONTROL { copy(spare, grid, right); }
  TRIGGER { copy(grid, grid, right); }
  WORKAROUND { copy(grid, spare, left), copy(spare, grid, right); }
  expect_values("the grid", gpu.read<cl_uchar>(grid), expected);
}

// Hardware fills with one word, so longer patterns take another path.
PROBE({.id = "queues.fill-patterns",
       .summary = "A buffer can be filled with patterns of 1 to 128 bytes",
       .spec = api_spec("clEnqueueFillBuffer"),
       .rule = "The pattern may be any scalar or vector type, and is repeated over the region and nowhere else.",
       .needs = {with_opencl(1, 2)},
       .workaround = "Repeat the pattern on the host, and write that."}) {
  CONTROL { check_fills(gpu, 37, true); }
  TRIGGER { check_fills(gpu, 37, false); }
  WORKAROUND { check_fills(gpu, 37, true); }
}

// Boost.Compute writes single values, to get round a bug of Intel's driver.
PROBE({.id = "queues.fill-one-element",
       .summary = "A fill may be as short as its pattern",
       .spec = api_spec("clEnqueueFillBuffer"),
       .rule = "The size is any multiple of the pattern's size.",
       .reports = {"https://github.com/boostorg/compute/blob/147a3309842e6b8d2769704652ae43519df68bee/include/boost/"
                   "compute/algorithm/fill.hpp"},
       .builds_on = {"queues.fill-patterns"},
       .workaround = "Write a single element with clEnqueueWriteBuffer."}) {
  TRIGGER { check_fills(gpu, 1, false); }
  WORKAROUND { check_fills(gpu, 1, true); }
}

// The pattern is nearly always a local variable.
PROBE({.id = "queues.fill-copies-pattern",
       .summary = "The pattern of a fill may be changed as soon as the call returns",
       .spec = api_spec("clEnqueueFillBuffer"),
       .rule = "The pattern's memory can be reused or freed after the call.",
       .builds_on = {"queues.fill-patterns", "queues.user-event-releases-command"}}) {
  TRIGGER {
    const cl::Buffer buffer = gpu.buffer<cl_int>({0, 0});
    cl_int pattern = 7;
    UserGate gate(gpu);
    expect_success("clEnqueueFillBuffer",
                   clEnqueueFillBuffer(gpu.queue(), buffer(), &pattern, 4, 0, 8, 1, &gate.event(), nullptr));
    pattern = -1;
    gate.open();
    expect_values("the buffer", gpu.read<cl_int>(buffer), {7, 7});
  }
}

// With one device there is nowhere to go, but a driver may still drop its copy of the data.
PROBE({.id = "queues.migration-keeps-contents",
       .summary = "A buffer keeps its contents when it migrates to the host and back",
       .spec = api_spec("clEnqueueMigrateMemObjects"),
       .rule = "Contents are lost only with CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED.",
       .needs = {with_opencl(1, 2)},
       .symptom = Symptom::crash,
       .workaround = "Leave the call out: commands migrate the buffers that they use."}) {
  const auto copies_then_migrates = [&](const std::vector<cl_mem_migration_flags>& migrations) {
    LoneCopy copy(gpu);
    copy.enqueue(gpu.queue);
    for (const auto flags : migrations) gpu.queue.enqueueMigrateMemObjects({copy.from, copy.to}, flags);
    copy.expect_done(gpu);
  };
  CONTROL { copies_then_migrates({}); }
  TRIGGER { copies_then_migrates({CL_MIGRATE_MEM_OBJECT_HOST, 0}); }
  WORKAROUND { copies_then_migrates({}); }
}

}  // namespace clq
