// Reading, writing and copying buffers, whole rows or rectangles.
#include <random>

#include "commands.hpp"
#include "inputs.hpp"
#include "rectangles.hpp"

namespace clq {
namespace {

enum class Transfer { read, write, copy };

Cases<Transfer> transfer_calls() {
  return {{"read", Transfer::read}, {"write", Transfer::write}, {"copy", Transfer::copy}};
}

struct BoxMove {
  size_t buffer_size = 4096;  // Of the source and of the target.
  Triple box;
  Placement from;
  Placement to;
};

Cases<BoxMove> box_moves() {
  // A bounds check that counts whole rows or slices refuses a box that ends at the last byte.
  const Placement flat{{12, 13, 0}, 16, 0}, deep{{5, 2, 6}, 8, 32};
  return {{"2D", {.box = {13, 5, 1}, .from = {{3, 2, 0}, 32, 320}, .to = {{1, 4, 0}, 19, 190}}},
          {"3D", {.box = {7, 3, 4}, .from = {{2, 1, 1}, 16, 96}, .to = {{5, 2, 3}, 21, 147}}},
          {"column", {.box = {1, 40, 1}, .from = {{9, 0, 0}, 64, 0}, .to = {{0, 0, 0}, 0, 0}}},
          {"pitches=default", {.box = {8, 4, 3}, .from = {{0, 0, 1}, 0, 0}, .to = {{0, 0, 0}, 12, 0}}},
          {"2D;end=last-byte", {.buffer_size = 256, .box = {4, 3, 1}, .from = flat, .to = flat}},
          {"3D;end=last-byte", {.buffer_size = 256, .box = {3, 2, 2}, .from = deep, .to = deep}}};
}

// Rows are tight, padded a little or padded to a power of two, and an origin may lie beyond the end of its row.
BoxMove seeded_box_move(std::mt19937& random) {
  const auto below = [&](size_t limit) { return random() % limit; };
  BoxMove move{.box = {1 + below(70), 1 + below(6), 1 + below(4)}};
  for (Placement* place : {&move.from, &move.to}) {
    const std::array row_pitches{move.box[0], move.box[0] + 1 + below(9), size_t{128}};
    place->row_pitch = row_pitches.at(below(row_pitches.size()));
    place->slice_pitch = place->row_pitch * (move.box[1] + below(3));
    place->origin = {below(40), below(4), below(3)};
    if (place->slice_pitch == place->row_pitch * move.box[1] && below(2) == 0) place->slice_pitch = 0;
    if (place->row_pitch == move.box[0] && below(2) == 0) place->row_pitch = 0;
  }
  move.buffer_size = 8192;
  return move;
}

std::string shown_move(const BoxMove& move) {
  const auto place = [&](const Placement& at) {
    return text(shown_triple(at.origin), " with pitches ", at.row_pitch, " and ", at.slice_pitch);
  };
  return text("a region of ", shown_triple(move.box), " from ", place(move.from), " to ", place(move.to));
}

enum class Rows { at_once, one_by_one };

// Moves a box, and checks every byte of the target.
void check_box(const Gpu& gpu, Transfer call, const BoxMove& move, Rows rows) {
  const Triple& box = move.box;
  const Placement &from = move.from, &to = move.to;
  const Octets source = varied_bytes(move.buffer_size), background = varied_bytes(move.buffer_size, 1);
  Octets expected = background;
  for_each_row(box, from, to, [&](size_t s, size_t t) { std::copy_n(&source[s], box[0], &expected[t]); });

  const cl::CommandQueue& queue = gpu.queue;
  const cl::Buffer in = gpu.buffer(source), out = gpu.buffer(background);
  Octets host = background;
  if (rows == Rows::one_by_one) {
    for_each_row(box, from, to, [&](size_t s, size_t t) {
      if (call == Transfer::read) queue.enqueueReadBuffer(in, CL_TRUE, s, box[0], &host[t]);
      if (call == Transfer::write) queue.enqueueWriteBuffer(out, CL_TRUE, t, box[0], &source[s]);
      if (call == Transfer::copy) queue.enqueueCopyBuffer(in, out, s, t, box[0]);
    });
  } else if (call == Transfer::read) {
    queue.enqueueReadBufferRect(in, CL_TRUE, from.origin, to.origin, box, from.row_pitch, from.slice_pitch,
                                to.row_pitch, to.slice_pitch, host.data());
  } else if (call == Transfer::write) {
    queue.enqueueWriteBufferRect(out, CL_TRUE, to.origin, from.origin, box, to.row_pitch, to.slice_pitch,
                                 from.row_pitch, from.slice_pitch, source.data());
  } else {
    queue.enqueueCopyBufferRect(in, out, from.origin, to.origin, box, from.row_pitch, from.slice_pitch, to.row_pitch,
                                to.slice_pitch);
  }
  expect_values("the target", call == Transfer::read ? host : gpu.read<cl_uchar>(out), expected);
}

struct ByteSpan {
  size_t from = 0;
  size_t to = 0;
  size_t size = 0;
};

Cases<ByteSpan> ragged_spans() {
  const std::vector<ByteSpan> spans{{1, 2, 1}, {3, 5, 17}, {4095, 1, 4099}, {7, 4093, 65537}, {69999, 69999, 1}};
  Cases<ByteSpan> all;
  for (const ByteSpan& span : spans)
    all.push_back({text("from=", span.from, ";to=", span.to, ";size=", span.size), span});
  return all;
}

void check_span(const Gpu& gpu, Transfer call, size_t buffer_size, const ByteSpan& span) {
  const BoxMove row{.buffer_size = buffer_size, .box = {span.size, 1, 1}, .from = {{span.from}}, .to = {{span.to}}};
  check_box(gpu, call, row, Rows::one_by_one);
}

}  // namespace

// Copy engines move words or pages, and leave the ragged ends to other code.
PROBE({.id = "queues.transfers-at-any-offset",
       .summary = "Reads, writes and copies move exactly the bytes asked for, at odd offsets and sizes",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "Offsets and sizes are in bytes, and need no alignment.",
       .uses = {"clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clEnqueueCopyBuffer"}},
      combined(transfer_calls(), ragged_spans())) {
  const size_t buffer_size = 70000;
  CONTROL {
    for (const Case<Transfer>& call : transfer_calls()) check_span(gpu, call.param, buffer_size, {.size = buffer_size});
  }
  TRIGGER {
    cases.each([&](Transfer call, const ByteSpan& span) { check_span(gpu, call, buffer_size, span); });
  }
}

// Programs meet this with an empty array, or in the last piece of a split.
PROBE({.id = "queues.empty-transfers",
       .kind = Kind::portability,
       .summary = "A read, write or copy of no bytes succeeds and changes nothing",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "OpenCL 3.0 and 3.1 list no error for a size of 0, but do not promise that it succeeds.",
       .uses = {"clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clEnqueueCopyBuffer"},
       .workaround = "Enqueue nothing when the size is 0."},
      transfer_calls()) {
  const size_t buffer_size = 64;
  const std::vector<size_t> sizes{4, 0};
  const auto moves = [&](Transfer call, size_t size) {
    check_span(gpu, call, buffer_size, {.from = 8, .to = 16, .size = size});
  };
  CONTROL {
    cases.each([&](Transfer call) { moves(call, sizes.front()); });
  }
  TRIGGER {
    cases.each([&](Transfer call) {
      for (const size_t size : sizes) moves(call, size);
    });
  }
  WORKAROUND {
    cases.each([&](Transfer call) {
      for (const size_t size : sizes) {
        if (size != 0) moves(call, size);
      }
    });
  }
}

// ArrayFire's writes from static arrays failed on Apple's driver.
PROBE({.id = "queues.write-from-constant-memory",
       .summary = "A buffer can be written from a static constant array",
       .spec = api_spec("clEnqueueWriteBuffer"),
       .rule = "The source is any host memory that can be read.",
       .uses = {"clEnqueueWriteBuffer"},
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
       .uses = {"clEnqueueWriteBuffer"},
       .reports = {"https://github.com/hashcat/hashcat/pull/2935"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Let a kernel clear the tail too."}) {
  auto before = step_input(), expected = stepped(before, 1);
  constexpr size_t tail = 3;
  before.insert(before.end(), tail, 99);
  expected.insert(expected.end(), tail, 0);
  const auto clears_tail = [&](const std::function<void(const cl::Buffer&)>& clear) {
    const cl::Buffer buffer = gpu.buffer(before);
    gpu.launch(step_kernel(gpu), step_items, cl::NullRange, buffer, 1U);
    clear(buffer);
    expect_values("x", gpu.read<cl_uint>(buffer), expected);
  };
  TRIGGER {
    clears_tail([&](const cl::Buffer& buffer) {
      const std::array<cl_uint, tail> zeros{};
      gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, step_items * sizeof(cl_uint), sizeof zeros, zeros.data());
    });
  }
  WORKAROUND {
    const auto clear = gpu.kernel("kernel void k(global uint* x, uint from) { x[from + get_global_id(0)] = 0; }");
    clears_tail([&](const cl::Buffer& buffer) { gpu.launch(clear, tail, cl::NullRange, buffer, cl_uint{step_items}); });
  }
}

// OpenCV avoids all three calls on Apple's driver, where transfers of data with gaps went wrong.
PROBE({.id = "queues.rectangles",
       .summary = "Rectangle reads, writes and copies honour their origins and pitches",
       .spec = api_spec("clEnqueueReadBufferRect"),
       .rule = "A byte lies at z times the slice pitch, plus y times the row pitch, plus x. A pitch of 0 is tight.",
       .uses = {"clEnqueueReadBufferRect", "clEnqueueWriteBufferRect", "clEnqueueCopyBufferRect"},
       .reports = {"OpenCV environment variable reference, OPENCV_OPENCL_DISABLE_BUFFER_RECT_OPERATIONS"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"queues.transfers-at-any-offset"},
       .workaround = "Transfer each row with the plain call."},
      combined(transfer_calls(), box_moves())) {
  TRIGGER {
    cases.each([&](Transfer call, const BoxMove& move) { check_box(gpu, call, move, Rows::at_once); });
  }
  WORKAROUND {
    cases.each([&](Transfer call, const BoxMove& move) { check_box(gpu, call, move, Rows::one_by_one); });
  }
}

// A driver picks among several ways to copy by the pitches, and one of them may be wrong.
PROBE({.id = "queues.rectangles-of-any-shape",
       .summary = "Rectangle reads, writes and copies are right for 200 seeded regions, origins and pitches",
       .spec = api_spec("clEnqueueReadBufferRect"),
       .rule = "A byte lies at z times the slice pitch, plus y times the row pitch, plus x. A pitch of 0 is tight.",
       .uses = {"clEnqueueReadBufferRect", "clEnqueueWriteBufferRect", "clEnqueueCopyBufferRect"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"queues.rectangles"}},
      transfer_calls()) {
  cannot_be_recorded("it takes hundreds of calls");
  TRIGGER {
    cases.each([&](Transfer call) {
      std::mt19937 random;
      for (int turn = 0; turn < 200; ++turn) {
        const BoxMove move = seeded_box_move(random);
        for_input(shown_move(move), [&] { check_box(gpu, call, move, Rows::at_once); });
      }
    });
  }
}

// Halo exchanges do this. The spans of the two rectangles overlap, though no byte is in both.
PROBE({.id = "queues.rectangle-within-one-buffer",
       .summary = "Columns can be copied to other columns of the same buffer",
       .spec = api_spec("check-copy-overlap"),
       .rule = "CL_MEM_COPY_OVERLAP is for regions that share a byte.",
       .uses = {"clEnqueueCopyBufferRect"},
       .builds_on = {"queues.rectangles"},
       .workaround = "Copy through a second buffer."}) {
  const Triple box{4, 8, 1}, left{0, 0, 0}, right{8, 0, 0};
  const size_t row_pitch = 16, slice_pitch = 128;
  Octets expected = varied_bytes(256);
  const cl::Buffer grid = gpu.buffer(expected), spare = gpu.buffer(expected);
  for (size_t row = 0; row < box[1]; ++row) {
    std::copy_n(&expected[row_pitch * row], box[0], &expected[row_pitch * row + right[0]]);
  }
  const auto copy = [&](const cl::Buffer& from, const cl::Buffer& to, const Triple& target) {
    gpu.queue.enqueueCopyBufferRect(from, to, left, target, box, row_pitch, slice_pitch, row_pitch, slice_pitch);
  };
  CONTROL { copy(spare, grid, right); }
  TRIGGER { copy(grid, grid, right); }
  WORKAROUND {
    copy(grid, spare, left);
    copy(spare, grid, right);
  }
  expect_values("the grid", gpu.read<cl_uchar>(grid), expected);
}

// With one device there is nowhere to go, but a driver may still drop its copy of the data.
PROBE({.id = "queues.migration-keeps-contents",
       .summary = "A buffer keeps its contents when it migrates to the host and back",
       .spec = api_spec("clEnqueueMigrateMemObjects"),
       .rule = "Contents are lost only with CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED.",
       .uses = {"clEnqueueMigrateMemObjects"},
       .needs = {with_opencl(1, 2)},
       .symptom = Symptom::crash,
       .workaround = "Leave the call out: commands migrate the buffers that they use."}) {
  const auto copies_then_migrates = [&](const std::vector<cl_mem_migration_flags>& migrations) {
    const size_t size = 5000;
    std::array expected{varied_bytes(size), varied_bytes(size, 1)};
    const std::array buffers{gpu.buffer(expected[0]), gpu.buffer(expected[1])};
    // Each migration finds new bytes, which only the place that it leaves has.
    size_t at = 0;
    for (const auto flags : migrations) {
      at += 1001;
      gpu.queue.enqueueCopyBuffer(buffers[0], buffers[1], 0, at, 500);
      std::copy_n(expected[0].begin(), 500, &expected[1][at]);
      gpu.queue.enqueueMigrateMemObjects({buffers[0], buffers[1]}, flags);
    }
    expect_values("the first buffer", gpu.read<cl_uchar>(buffers[0]), expected[0]);
    expect_values("the second buffer", gpu.read<cl_uchar>(buffers[1]), expected[1]);
  };
  CONTROL { copies_then_migrates({}); }
  TRIGGER {
    copies_then_migrates({CL_MIGRATE_MEM_OBJECT_HOST});
    copies_then_migrates({CL_MIGRATE_MEM_OBJECT_HOST, 0});
  }
  WORKAROUND { copies_then_migrates({}); }
}

}  // namespace clq
