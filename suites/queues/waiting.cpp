// Flushing and waiting: what makes commands start, which calls block, and what a wait costs.
#include "commands.hpp"
#include "gates.hpp"
#include "host_system.hpp"

namespace clq {
namespace {

constexpr int enough_glances = 12;
constexpr int glance_interval_ms = 10;

struct Glances {
  int taken = 0;
  int busy = 0;
};

// Looks at the waiting thread's state. Unlike its processor time, that does not depend on the machine's load.
Glances watch_wait(const std::function<void()>& wait, UserGate* opened_when_enough = nullptr) {
  const auto is_running = test_of_running();
  skip_unless(is_running != nullptr, "the system does not show a thread's state");
  Glances glances;
  std::jthread watcher([&](const std::stop_token& stop) {
    for (pause_for(glance_interval_ms); !stop.stop_requested(); pause_for(glance_interval_ms)) {
      ++glances.taken;
      glances.busy += is_running();
      if (opened_when_enough && glances.taken == enough_glances) opened_when_enough->open();
    }
  });
  wait();
  watcher.request_stop();
  watcher.join();
  return glances;
}

void expect_sleep(const Glances& glances) {
  expect_nicety(glances.busy <= glances.taken * 3 / 4, "the waiting thread to sleep",
                text("it running at ", glances.busy, " of ", glances.taken, " glances"));
}

void with_own_processor(const Gpu& gpu) {
  skip_unless(!(gpu.info<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU), "the device is the host's processor");
}

void poll_sleepily(const cl::Event& event) {
  while (status_of_event(event) > CL_COMPLETE) pause_for(glance_interval_ms);
  event.wait();
}

enum class Company { alone, between_copies };

}  // namespace

// Programs that poll an event from a main loop never make a blocking call.
PROBE({.id = "queues.flush-starts-commands",
       .summary = "A flushed command completes while the host only polls its status",
       .spec = api_spec("clFlush"),
       .rule = "A flushed command is issued to the device, and runs once its prerequisites are met.",
       .uses = {"clFlush", "clGetEventInfo"}}) {
  LoneCopy copy(gpu);
  copy.enqueue(gpu.queue);
  CONTROL { copy.event.wait(); }
  TRIGGER {
    gpu.queue.flush();
    expect_completion("the flushed copy", copy.event);
  }
  copy.expect_done(gpu);
}

// PoCL and Intel's drivers start a command at once, so programs come to leave clFlush out. They then wait for ever
// on Rusticl and on Mali, for a marker's status or its callback.
PROBE({.id = "queues.progress-without-flush",
       .kind = Kind::portability,
       .summary = "A marker completes although its queue is never flushed",
       .spec = api_spec("clFlush"),
       .rule = "A command may stay in its queue until that is flushed.",
       .uses = {"clGetEventInfo", "clSetEventCallback", "clEnqueueMarker"},
       .reports = {"https://github.com/KhronosGroup/OpenCL-Docs/issues/1067",
                   "https://github.com/CHIP-SPV/chipStar/issues/1542"},
       .builds_on = {"queues.flush-starts-commands"},
       .workaround = "Call clFlush before polling an event or waiting for its callback."}) {
  LoneCopy copy(gpu);
  cl::Event marker;
  copy.enqueue(gpu.queue);
  gpu.queue.enqueueMarker(&marker);
  CONTROL { marker.wait(); }
  WORKAROUND { gpu.queue.flush(); }
  expect_completion("the marker", marker);
  copy.expect_done(gpu);
}

// clWaitForEvents flushes only the queues of the events that it is given, on Mali and Rusticl.
PROBE({.id = "queues.wait-for-unflushed-queue",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "Waiting for a command also starts what it depends on in an unflushed queue",
       .spec = api_spec("clFlush"),
       .rule = "The application has to flush a queue before another queue waits for its events.",
       .uses = {"clWaitForEvents"},
       .reports = {"https://github.com/CHIP-SPV/chipStar/issues/1538"},
       .workaround = "Flush a queue before its events go into the wait lists of another."}) {
  const cl::CommandQueue other = gpu.make_queue();
  LoneCopy first(gpu), second(gpu);
  first.enqueue(gpu.queue);
  CONTROL { gpu.queue.finish(); }
  WORKAROUND { gpu.queue.flush(); }
  second.enqueue(other, {first.event});
  expect_no_stall(
      "clWaitForEvents", [&] { second.event.wait(); }, [&] { clFlush(gpu.queue()); });
  second.expect_done(gpu);
}

// Where clFlush is clFinish by another name, a thread that flushes and then sets its user event never gets that far.
PROBE({.id = "queues.flush-does-not-block",
       .kind = Kind::portability,
       .summary = "clFlush returns while a command waits for a user event",
       .spec = api_spec("clFlush"),
       .rule = "clFlush need not wait for the commands, but is not forbidden to.",
       .uses = {"clFlush", "clCreateUserEvent"},
       .reports = {"https://github.com/pocl/pocl/issues/405"},
       .builds_on = {"queues.user-event-releases-command"},
       .workaround = "Set user events before flushing, or from another thread."}) {
  LoneCopy copy(gpu);
  UserGate gate(gpu);
  copy.enqueue(gpu.queue, gate.list);
  CONTROL { gate.open(); }
  WORKAROUND { gate.open(); }
  expect_no_stall(
      "clFlush", [&] { gpu.queue.flush(); }, [&] { gate.open(); });
  gate.open();
  copy.expect_done(gpu);
}

// clvk waited only for what clFinish itself had flushed, so after a clFlush it waited for nothing. Early Rusticl
// returns early too.
PROBE({.id = "queues.finish-after-flush",
       .summary = "clFinish waits for commands that were already flushed",
       .spec = api_spec("clFinish"),
       .rule = "clFinish returns only when all earlier commands of the queue have completed.",
       .uses = {"clFinish", "clFlush"},
       .reports = {"https://github.com/kpet/clvk/issues/241"},
       .builds_on = {"queues.user-event-releases-command"},
       .workaround = "Wait for the last command's event."}) {
  const auto waits = [&](const std::string& what, const std::function<void(const cl::Event&)>& wait) {
    LoneCopy copy(gpu);
    UserGate gate(gpu);
    copy.enqueue(gpu.queue, gate.list);
    expect_blocked_by(gate, gpu, what, [&] { wait(copy.event); });
  };
  CONTROL {
    waits("clFinish alone", [&](const cl::Event&) { gpu.queue.finish(); });
  }
  TRIGGER {
    waits("clFinish after clFlush", [&](const cl::Event&) {
      gpu.queue.flush();
      gpu.queue.finish();
    });
  }
  WORKAROUND {
    waits("clWaitForEvents", [&](const cl::Event& copied) {
      gpu.queue.flush();
      copied.wait();
    });
  }
}

// A transfer that the host can do at once tempts a driver to skip the queue.
PROBE({.id = "queues.blocking-calls-wait",
       .summary = "Blocking reads and maps wait for the commands before them",
       .spec = api_spec("execution-model-sync"),
       .rule = "A blocking call returns when its command is complete, and so after the earlier ones of its queue.",
       .uses = {"clEnqueueReadBuffer", "clEnqueueReadBufferRect", "clEnqueueMapBuffer"},
       .builds_on = {"queues.user-event-releases-command"}}) {
  TRIGGER {
    const auto sees_copy = [&](const std::function<void(const cl::Buffer&, cl_int*)>& fetch) {
      LoneCopy copy(gpu);
      cl_int first = 0;
      UserGate gate(gpu);
      copy.enqueue(gpu.queue, gate.list);
      expect_blocked_by(gate, gpu, "the call", [&] { fetch(copy.to, &first); });
      expect_equal("the first element", first, 4);
    };
    cases.check<"clEnqueueReadBuffer">([&] {
      sees_copy(
          [&](const cl::Buffer& from, cl_int* to) { gpu.queue.enqueueReadBuffer(from, CL_TRUE, 0, sizeof *to, to); });
    });
    cases.check<"clEnqueueReadBufferRect">([&] {
      sees_copy([&](const cl::Buffer& from, cl_int* to) {
        const size_t pitch = sizeof *to;
        const Triple corner{}, box{sizeof *to, 1, 1};
        gpu.queue.enqueueReadBufferRect(from, CL_TRUE, corner, corner, box, pitch, pitch, pitch, pitch, to);
      });
    });
    cases.check<"clEnqueueMapBuffer">([&] {
      sees_copy([&](const cl::Buffer& from, cl_int* to) {
        void* mapped = gpu.queue.enqueueMapBuffer(from, CL_TRUE, CL_MAP_READ, 0, sizeof *to);
        *to = *static_cast<cl_int*>(mapped);
        gpu.queue.enqueueUnmapMemObject(from, mapped);
      });
    });
  }
}

// OpenCL 1.x let a blocking write return once it had taken a copy of the data. Either way the source is free again.
PROBE({.id = "queues.blocking-write-frees-source",
       .summary = "The source of a blocking write may be changed as soon as the call returns",
       .spec = api_spec("clEnqueueWriteBuffer"),
       .rule = "After a blocking write the application may reuse the memory that it wrote from.",
       .uses = {"clEnqueueWriteBuffer"},
       .builds_on = {"queues.user-event-releases-command"},
       .workaround = "Call clFinish before reusing the source."}) {
  enum class Reuse { at_once, after_finish };
  const auto reuse_source = [&](Reuse reuse, size_t size) {
    Octets source = varied_bytes(size);
    const cl::Buffer buffer = gpu.buffer(Octets(size));
    UserGate gate(gpu);
    const std::jthread opener([&] {
      pause_for(time_to_block_ms);
      gate.open();
    });
    gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, source.size(), source.data(), &gate.list);
    if (reuse == Reuse::after_finish) gpu.queue.finish();
    std::fill(source.begin(), source.end(), 0);
    expect_values("the buffer", gpu.read<cl_uchar>(buffer), varied_bytes(size));
  };
  const std::array<size_t, 2> sizes{256, 1 << 20};  // Drivers stage a small source, and pin a large one.
  TRIGGER {
    for (const size_t size : sizes) reuse_source(Reuse::at_once, size);
  }
  WORKAROUND {
    for (const size_t size : sizes) reuse_source(Reuse::after_finish, size);
  }
}

// Older PoCL waited for an event by draining its queue, and a user event has none. Intel's CPU runtime of 2022 misses
// one that stands between commands, unless those are complete when the call begins: so they are held back.
PROBE({.id = "queues.wait-for-several-events",
       .summary = "clWaitForEvents waits for a user event, alone or among commands",
       .spec = api_spec("clWaitForEvents"),
       .rule = "The call blocks until every event in its list is complete.",
       .uses = {"clWaitForEvents", "clCreateUserEvent"},
       .reports = {"https://github.com/pocl/pocl/issues/201"},
       .builds_on = {"queues.user-event-releases-command"},
       .workaround = "Wait for one event at a time."},
      Cases<Company>{{"user-event", Company::alone}, {"copy+user-event+copy", Company::between_copies}}) {
  const auto blocks = [&](const std::function<void(const EventList&)>& wait) {
    cases.each([&](Company company) {
      LoneCopy first(gpu), second(gpu);
      UserGate start(gpu), gate(gpu);
      first.enqueue(gpu.queue, start.list);
      second.enqueue(gpu.queue);
      const std::jthread starter([&] {
        pause_for(time_to_run_ms);
        start.open();
      });
      const EventList events = company == Company::alone ? gate.list : EventList{first.event, gate.event, second.event};
      expect_blocked_by(gate, gpu, "clWaitForEvents", [&] { wait(events); });
    });
  };
  TRIGGER { blocks(cl::Event::waitForEvents); }
  WORKAROUND {
    blocks([](const EventList& events) {
      for (const cl::Event& event : events) event.wait();
    });
  }
}

// NVIDIA's driver spins, which costs a core for each GPU. A CPU device is left out: there the waiting thread may be
// the one that runs the kernel.
PROBE({.id = "queues.finish-sleeps",
       .kind = Kind::portability,
       .summary = "clFinish leaves the core idle while a kernel runs",
       .spec = api_spec("clFinish"),
       .rule = "The call has to block; how it waits is left open.",
       .uses = {"clFinish"},
       .reports = {"https://github.com/openwall/john/pull/4944"},
       .needs = {with_own_processor},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Flush, and sleep between polls of the last command's event.",
       .exclusive = true}) {
  const auto waits_for_long_kernel = [&](const std::function<void(const cl::Event&)>& wait) {
    const cl::Kernel kernel =
        gpu.kernel("kernel void k(global uint* x, uint n) { uint v = *x; while (n--) v = v * v + n; *x = v; }");
    const cl::Buffer state = gpu.buffer<cl_uint>({1});
    gpu.run<cl_uint>(kernel, {1}, 1, 1, 1U);
    Glances glances;
    // The work doubles, so no launch comes near a display watchdog's limit.
    for (cl_uint rounds = 1 << 14; rounds != 0 && glances.taken < enough_glances; rounds *= 2) {
      cl::Event done;
      gpu.launch(kernel, 1, 1, state, rounds);
      gpu.queue.enqueueMarker(&done);
      glances = watch_wait([&] {
        gpu.queue.flush();
        wait(done);
      });
    }
    skip_unless(glances.taken >= enough_glances, "no kernel ran long enough to measure the wait");
    expect_sleep(glances);
  };
  TRIGGER {
    waits_for_long_kernel([&](const cl::Event&) { gpu.queue.finish(); });
  }
  WORKAROUND { waits_for_long_kernel(poll_sleepily); }
}

// With no command to run, a waiting thread that does not sleep is spinning.
PROBE({.id = "queues.user-event-wait-sleeps",
       .kind = Kind::portability,
       .summary = "clWaitForEvents leaves the core idle until a user event is set",
       .spec = api_spec("clWaitForEvents"),
       .rule = "The call has to block; how it waits is left open.",
       .uses = {"clWaitForEvents", "clCreateUserEvent"},
       .needs = {with_opencl(1, 1)},
       .workaround = "Sleep between polls of the event's status."}) {
  const auto waits = [&](const std::function<void(const cl::Event&)>& wait) {
    UserGate gate(gpu);
    expect_sleep(watch_wait([&] { wait(gate.event); }, &gate));
  };
  CONTROL {
    UserGate gate(gpu);
    expect_blocked_by(gate, gpu, "clWaitForEvents", [&] { gate.event.wait(); });
  }
  TRIGGER {
    waits([](const cl::Event& event) { event.wait(); });
  }
  WORKAROUND { waits(poll_sleepily); }
}

}  // namespace clq
