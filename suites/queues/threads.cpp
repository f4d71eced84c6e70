// Calls from several threads of the host.
#include <chrono>
#include <latch>
#include <mutex>
#include <thread>

#include "commands.hpp"

namespace clq {
namespace {

enum class Threads { at_once, taking_turns };
constexpr size_t thread_count = 4;

// Each of four threads takes so many steps, and no two steps have one number. The first check that failed is passed on.
void steps_in_threads(Threads timing, size_t steps, const std::function<void(size_t)>& step) {
  std::mutex turn;
  std::latch ready(thread_count);
  std::array<std::exception_ptr, thread_count> failures;
  const auto work = [&](size_t thread) {
    ready.arrive_and_wait();
    try {
      for (size_t i = 0; i < steps; ++i) {
        std::unique_lock lock(turn, std::defer_lock);
        if (timing == Threads::taking_turns) lock.lock();
        step(thread * steps + i);
      }
    } catch (...) {
      failures[thread] = std::current_exception();
    }
  };
  {
    std::array<std::jthread, thread_count> threads;
    for (size_t i = 0; i < thread_count; ++i) threads[i] = std::jthread(work, i);
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

// Each step writes a buffer that no other thread has, and reads it back.
void round_trips_in_threads(const Gpu& gpu, const std::vector<cl::CommandQueue>& queues, Threads timing) {
  constexpr size_t steps = 50, size = 1024;
  std::array<cl::Buffer, thread_count> buffers;
  for (cl::Buffer& buffer : buffers) buffer = gpu.buffer(Octets(size));
  steps_in_threads(timing, steps, [&](size_t step) {
    const size_t thread = step / steps;
    const cl::CommandQueue& queue = queues[thread % queues.size()];
    const Octets written = varied_bytes(size, step);
    Octets read(size);
    queue.enqueueWriteBuffer(buffers[thread], CL_TRUE, 0, size, written.data());
    queue.enqueueReadBuffer(buffers[thread], CL_TRUE, 0, size, read.data());
    expect_values("what a thread read back", read, written);
  });
}

}  // namespace

// OpenCL 1.0 did not allow a queue to be shared, and drivers that began then had to add the locks afterwards.
PROBE({.id = "queues.calls-from-threads",
       .summary = "Four threads can work at the same time, with a queue each or with one between them",
       .spec = api_spec("shared-opencl-objects"),
       .rule = "Since OpenCL 1.1 all calls are thread-safe, but for those that change a kernel.",
       .uses = {"clEnqueueWriteBuffer", "clEnqueueReadBuffer"},
       .needs = {with_opencl(1, 1)},
       .symptom = Symptom::crash,
       .workaround = "Hold one mutex around all OpenCL calls."}) {
  const std::vector queues{gpu.queue, gpu.make_queue(), gpu.make_queue(), gpu.make_queue()};
  const auto works = [&](Threads threads) {
    cases.check<"queues=4">([&] { round_trips_in_threads(gpu, queues, threads); });
    cases.check<"queues=1">([&] { round_trips_in_threads(gpu, {gpu.queue}, threads); });
  };
  CONTROL { works(Threads::taking_turns); }
  TRIGGER { works(Threads::at_once); }
  WORKAROUND { works(Threads::taking_turns); }
}

// A context keeps lists of its objects, and a compiler has state of its own. Oclgrind's list of buffers has no lock.
PROBE({.id = "queues.objects-from-threads",
       .summary = "Four threads can make, use and release the buffers, kernels and programs of one context at once",
       .spec = api_spec("shared-opencl-objects"),
       .rule = "Since OpenCL 1.1 all calls are thread-safe, but for those that change a kernel.",
       .uses = {"clCreateBuffer", "clCreateKernel", "clBuildProgram", "clEnqueueNDRangeKernel"},
       .reports = {"https://github.com/jrprice/Oclgrind/issues/202"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Hold one mutex around all OpenCL calls."}) {
  const auto adding = [&](size_t addend) {
    return gpu.build(text("kernel void k(global uint* x) { *x += ", addend, "; }"));
  };
  const auto expect_added = [&](const cl::Program& program, cl_uint start, cl_uint addend) {
    const Gpu own{gpu.device, gpu.context, gpu.make_queue()};
    expect_values("x", own.run<cl_uint>(cl::Kernel(program, "k"), {start}, 1), {start + addend});
  };
  const auto works = [&](Threads threads) {
    cases.check<"buffers">([&] {
      // On a busy machine, a quick driver's threads may each end within one turn on a core, and never meet.
      const auto enough = std::chrono::steady_clock::now() + std::chrono::seconds(1);
      do {
        steps_in_threads(threads, 2000, [&](size_t step) {
          std::array<cl::Buffer, 16> held;
          for (cl::Buffer& buffer : held) buffer = cl::Buffer(gpu.context, CL_MEM_READ_WRITE, step + 1);
          expect_answer("CL_MEM_SIZE", held[0].getInfo<CL_MEM_SIZE>(), step + 1);
        });
      } while (std::chrono::steady_clock::now() < enough);
    });
    cases.check<"launches">([&] {
      const cl::Program program = adding(1);
      steps_in_threads(threads, 50, [&](size_t step) { expect_added(program, step, 1); });
    });
    cases.check<"builds">(
        [&] { steps_in_threads(threads, 1, [&](size_t step) { expect_added(adding(step + 2), 0, step + 2); }); });
  };
  TRIGGER { works(Threads::at_once); }
  WORKAROUND { works(Threads::taking_turns); }
}

}  // namespace clq
