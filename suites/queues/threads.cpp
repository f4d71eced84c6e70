// Calls from several threads of the host.
#include <mutex>
#include <thread>

#include "commands.hpp"

namespace clq {
namespace {

// Four threads each write a buffer of their own and read it back, many times over.
void round_trips_in_threads(const Gpu& gpu, const std::vector<cl::CommandQueue>& queues, bool take_turns) {
  std::mutex turn;
  std::array<std::string, 4> trouble;
  std::array<cl::Buffer, 4> buffers;
  for (cl::Buffer& buffer : buffers) buffer = gpu.buffer(Octets(1024));
  const auto round_trips = [&](size_t thread) {
    const cl::CommandQueue& queue = queues[thread % queues.size()];
    for (size_t round = 0; round < 50 && trouble[thread].empty(); ++round) {
      const auto lock = take_turns ? std::unique_lock(turn) : std::unique_lock<std::mutex>();
      const Octets written = varied_bytes(1024, 4 * round + thread);
      Octets read(written.size());
      const cl_int code = code_of([&] {
        queue.enqueueWriteBuffer(buffers[thread], CL_TRUE, 0, written.size(), written.data());
        queue.enqueueReadBuffer(buffers[thread], CL_TRUE, 0, read.size(), read.data());
      });
      if (read != written) trouble[thread] = code == CL_SUCCESS ? "other data" : error_name(code);
    }
  };
  {
    std::array<std::jthread, 4> threads;
    for (size_t i = 0; i < threads.size(); ++i) threads[i] = std::jthread(round_trips, i);
  }
  for (const std::string& observed : trouble) expect(observed.empty(), "each thread to read what it wrote", observed);
}

}  // namespace

// OpenCL 1.0 did not allow a queue to be shared, and drivers that began then had to add the locks afterwards.
PROBE({.id = "queues.calls-from-threads",
       .summary = "Four threads can work at the same time, with a queue each or with one between them",
       .spec = api_spec("shared-opencl-objects"),
       .rule = "Since OpenCL 1.1 all calls are thread-safe, but for those that change a kernel.",
       .needs = {with_opencl(1, 1)},
       .symptom = Symptom::crash,
       .workaround = "Hold one mutex around all OpenCL calls."}) {
  const std::vector queues{gpu.queue, gpu.make_queue(), gpu.make_queue(), gpu.make_queue()};
  const auto works = [&](bool take_turns) {
    Cases cases;
    cases.check("a queue each", [&] { round_trips_in_threads(gpu, queues, take_turns); });
    cases.check("one queue", [&] { round_trips_in_threads(gpu, {gpu.queue}, take_turns); });
    cases.expect_all_held();
  };
  CONTROL { works(true); }
  TRIGGER { works(false); }
  WORKAROUND { works(true); }
}

}  // namespace clq
