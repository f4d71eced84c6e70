// Calls from several threads of the host.
#include <mutex>
#include <thread>

#include "commands.hpp"

namespace clq {
namespace {

enum class Threads { at_once, taking_turns };

// Four threads each write a buffer of their own and read it back, many times over.
void round_trips_in_threads(const Gpu& gpu, const std::vector<cl::CommandQueue>& queues, Threads timing) {
  constexpr size_t thread_count = 4, rounds = 50, size = 1024;
  std::mutex turn;
  std::array<cl_int, thread_count> codes{};
  std::array<bool, thread_count> differs{};
  std::array<cl::Buffer, thread_count> buffers;
  for (cl::Buffer& buffer : buffers) buffer = gpu.buffer(Octets(size));
  const auto round_trips = [&](size_t thread) {
    const cl::CommandQueue& queue = queues[thread % queues.size()];
    for (size_t round = 0; round < rounds && !differs[thread]; ++round) {
      std::unique_lock lock(turn, std::defer_lock);
      if (timing == Threads::taking_turns) lock.lock();
      const Octets written = varied_bytes(size, thread_count * round + thread);
      Octets read(size);
      codes[thread] = code_of([&] {
        queue.enqueueWriteBuffer(buffers[thread], CL_TRUE, 0, size, written.data());
        queue.enqueueReadBuffer(buffers[thread], CL_TRUE, 0, size, read.data());
      });
      differs[thread] = read != written;
    }
  };
  {
    std::array<std::jthread, thread_count> threads;
    for (size_t i = 0; i < thread_count; ++i) threads[i] = std::jthread(round_trips, i);
  }
  for (size_t i = 0; i < thread_count; ++i) {
    expect_success("a thread's write and read", codes[i]);
    expect(!differs[i], "each thread to read what it wrote", "other data");
  }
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

}  // namespace clq
