// A process that goes on making and releasing objects.
#include "commands.hpp"
#include "gates.hpp"
#include "host_system.hpp"

namespace clq {
namespace {

// Makes an object, uses it and releases it.
struct Lifetime {
  void (*live)(const Gpu&, const cl::Program&, cl_uint turn);
  cl_uint turns;
};

const std::string adding_source = "kernel void k(global uint* x, uint n) { *x += n; }";

void expect_adds(const Gpu& gpu, const cl::Program& program, cl_uint turn) {
  expect_values(text("in turn ", turn, ", x"), gpu.run<cl_uint>(cl::Kernel(program, "k"), {turn}, 1, 1, turn),
                {2 * turn});
}

void buffer_life(const Gpu& gpu, const cl::Program&, cl_uint turn) {
  const std::vector<cl_uint> contents(16384, turn);
  expect_values(text("in turn ", turn, ", the buffer"), read_by_mapping<cl_uint>(gpu, gpu.buffer(contents), 0, 4),
                {turn, turn, turn, turn});
}

void event_life(const Gpu& gpu, const cl::Program&, cl_uint) {
  LoneCopy copy(gpu);
  copy.enqueue(gpu.queue);
  copy.event.wait();
  copy.expect_done(gpu);
}

void queue_life(const Gpu& gpu, const cl::Program& program, cl_uint turn) {
  expect_adds({gpu.device, gpu.context, gpu.make_queue()}, program, turn);
}

void program_life(const Gpu& gpu, const cl::Program&, cl_uint turn) {
  expect_adds(gpu, gpu.build(adding_source), turn);
}

void context_life(const Gpu& gpu, const cl::Program& program, cl_uint turn) {
  event_life(in_new_context(gpu), program, turn);
}

// A context takes a fifth of a second on some GPUs, and a program as long on some processors.
Cases<Lifetime> lifetimes() {
  return {{"buffers", {buffer_life, 400}},
          {"events", {event_life, 400}},
          {"kernels", {expect_adds, 400}},
          {"queues", {queue_life, 100}},
          {"programs=20", {program_life, 20}},
          {"contexts=8", {context_life, 8}},
          {.id = "programs=200", .param = {program_life, 200}, .thorough_only = true},
          {.id = "contexts=200", .param = {context_life, 200}, .thorough_only = true}};
}

constexpr std::ptrdiff_t most_left_in_a_turn = 16 << 10;

// Caches fill and pools grow for a while, so the quarter of the turns with the least growth is what counts. A driver
// may free an object in another thread, some time after its release.
std::ptrdiff_t growth_in_a_turn(const Gpu& gpu, const Lifetime& lifetime) {
  const cl::Program program = gpu.build(adding_source);
  const cl_uint quarter = lifetime.turns / 4;
  std::ptrdiff_t least = PTRDIFF_MAX;
  for (cl_uint first = 0; first < lifetime.turns; first += quarter) {
    const std::ptrdiff_t before = heap_bytes();
    for (cl_uint turn = first; turn < first + quarter; ++turn) lifetime.live(gpu, program, turn);
    gpu.queue.finish();
    comes_true([&] {
      least = std::min(least, heap_bytes() - before);
      return least / quarter < most_left_in_a_turn;
    });
  }
  return least / quarter;
}

}  // namespace

// A server builds a program for each job, and dies after a week. Only the C library's heap is watched: a leak of device
// memory, or from an allocator of the driver's own, goes unseen.
PROBE({.id = "queues.many-lifetimes",
       .summary = "Objects can be made, used and released over and over, and leave less than 16 KiB behind each",
       .spec = api_spec("_retaining_and_releasing_memory_objects"),
       .rule = "An object is deleted when its last reference goes. Nothing is promised of the process's size.",
       .uses = {"clReleaseMemObject", "clReleaseEvent", "clReleaseKernel", "clReleaseCommandQueue", "clReleaseProgram",
                "clReleaseContext"},
       .builds_on = {"build.trivial-kernel"}},
      lifetimes()) {
  cannot_be_recorded("it watches the heap");
  TRIGGER {
    cases.each([&](const Lifetime& lifetime) {
      const std::ptrdiff_t growth = growth_in_a_turn(gpu, lifetime);
      not_required([&] {
        expect_nicety(growth < most_left_in_a_turn, "the heap to stop growing",
                      text(growth >> 10, " KiB more for each turn"));
      });
    });
  }
}

// Applications run for hours, and a test for a moment. This row also takes every fault that the runner meets in a used
// process and cannot blame on one probe; the cell then lists the probes that led up to it.
PROBE({.id = "queues.long-lived-process",
       .summary = "Valid work that succeeds in a new process also succeeds after other valid work",
       .spec = api_spec("_execution_model"),
       .rule = "What a call or a kernel does never depends on unrelated work that has ended.",
       .uses = {"clBuildProgram", "clEnqueueNDRangeKernel"},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash}) {
  const auto works_for = [&](cl_int rounds) {
    for (cl_int round = 0; round < rounds; ++round) {
      const cl::Kernel kernel = gpu.kernel("kernel void k(global int* out) { *out += 1; }");
      expect_values(text("the result of round ", round), gpu.run<cl_int>(kernel, {round}, 1), {round + 1});
    }
  };
  CONTROL { works_for(1); }
  TRIGGER { works_for(16); }
}

}  // namespace clq
