// Two queues of one context: waiting for each other, and not.
#include "commands.hpp"
#include "gates.hpp"
#include "sample_commands.hpp"

namespace clq {

static void expect_other_queue_spared(const Gpu& gpu, const std::function<void()>& once_blocked) {
  const cl::CommandQueue other = gpu.make_queue();
  LoneCopy blocked(gpu), unblocked(gpu);
  UserGate gate(gpu);
  blocked.enqueue(gpu.queue, gate.list);
  const auto uses_other = [&] {
    once_blocked();
    unblocked.enqueue(other);
    other.finish();
  };
  expect_no_stall("clFinish on the free queue", uses_other, [&] { gate.open(); });
  gate.open();
  unblocked.expect_done(gpu);
}

// Oclgrind once hung when a command waited for an event of another queue.
PROBE({.id = "queues.wait-for-another-queue",
       .summary = "A command waits for a command of another queue, and sees its result",
       .spec = api_spec("shared-opencl-objects"),
       .rule = "Events order the commands of different queues in one context, once the first queue is flushed.",
       .uses = {"clEnqueueWriteBuffer", "clEnqueueReadBuffer"},
       .reports = {"https://github.com/jrprice/Oclgrind/issues/93"},
       .builds_on = {"queues.user-event-releases-command"},
       .workaround = "Wait for the first command on the host, and then enqueue the second."}) {
  enum class Waiting { in_list, on_host };
  const auto read_from_other_queue = [&](Waiting waiting) {
    static const std::vector<cl_int> written{4, 2};
    const cl::CommandQueue other = gpu.make_queue();
    const cl::Buffer buffer = gpu.buffer<cl_int>({0, 0});
    std::vector<cl_int> read(2);
    EventList write(1);
    UserGate gate(gpu);
    expect_blocked_by(gate, gpu, "the read", [&] {
      gpu.queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, 8, written.data(), &gate.list, write.data());
      gpu.queue.flush();
      if (waiting == Waiting::on_host) write[0].wait();
      other.enqueueReadBuffer(buffer, CL_TRUE, 0, 8, read.data(), waiting == Waiting::on_host ? nullptr : &write);
    });
    expect_values("the buffer", read, written);
  };
  TRIGGER { read_from_other_queue(Waiting::in_list); }
  WORKAROUND { read_from_other_queue(Waiting::on_host); }
}

// Programs use a second queue to keep transfers going while the first waits. A driver that feeds all its queues into
// one stream deadlocks them.
PROBE({.id = "queues.blocked-queue-spares-others",
       .kind = Kind::portability,
       .summary = "A queue works while another waits for a user event",
       .spec = api_spec("shared-opencl-objects"),
       .rule = "Queues need no synchronisation when they share no object, but progress of each is not promised.",
       .uses = {"clCreateCommandQueue", "clCreateUserEvent"},
       .builds_on = {"queues.user-event-releases-command"}}) {
  TRIGGER {
    expect_other_queue_spared(gpu, [] {});
  }
}

// A driver that keeps its queues apart on the host may still submit them all to one stream of the device.
PROBE({.id = "queues.flushed-queue-spares-others",
       .kind = Kind::portability,
       .summary = "A queue works while another, which has been flushed, waits for a user event",
       .spec = api_spec("shared-opencl-objects"),
       .rule = "Queues need no synchronisation when they share no object, but progress of each is not promised.",
       .uses = {"clFlush", "clCreateUserEvent"},
       .builds_on = {"queues.blocked-queue-spares-others", "queues.flush-does-not-block"}}) {
  TRIGGER {
    expect_other_queue_spared(gpu, [&] { gpu.queue.flush(); });
  }
}

}  // namespace clq
