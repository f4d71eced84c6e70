// What events say of themselves, their errors, and user events that end in failure.
#include "commands.hpp"
#include "gates.hpp"

namespace clq {
namespace {

constexpr cl_int cancelled = -1234;

// Enqueues a read behind one user event for each of `statuses`, and sets them in turn. Gives those events, and
// last the read's.
EventList cancel_read(const Gpu& own, const cl::Buffer& from, cl_int* to,
                      const std::vector<cl_int>& statuses = {cancelled}) {
  std::vector<cl::UserEvent> gates;
  while (gates.size() < statuses.size()) gates.emplace_back(own.context);
  EventList list(gates.begin(), gates.end());
  cl::Event read;
  own.queue.enqueueReadBuffer(from, CL_FALSE, 0, sizeof *to, to, &list, &read);
  for (size_t i = 0; i < gates.size(); ++i) gates[i].setStatus(statuses[i]);
  clFlush(own.queue());
  comes_true([&] { return status_of_event(read) <= CL_COMPLETE; });
  list.push_back(read);
  return list;
}

void expect_read_cancelled(const Gpu& gpu, const std::vector<cl_int>& statuses) {
  static cl_int destination;
  destination = 0;
  const Gpu own = in_new_context(gpu);
  const cl::Buffer buffer = own.buffer<cl_int>({42});
  cancel_read(own, buffer, &destination, statuses);
  expect_equal("the destination of the cancelled read", destination, 0);
}

}  // namespace

// Tracers and language bindings tell commands apart by these answers.
PROBE({.id = "queues.event-queries",
       .summary = "The event of every kind of command gives its type, queue, context and status",
       .spec = api_spec("event-command-type-table"),
       .rule = "Each enqueue call has its own command type, and a command that was waited for is CL_COMPLETE.",
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    check_each_command(gpu, true, [&](cl_command_type type, const EnqueueOne& enqueue) {
      cl::Event event;
      expect_success("the enqueue", enqueue(0, nullptr, &event()));
      event.wait();
      expect_equal("CL_EVENT_COMMAND_TYPE", event.getInfo<CL_EVENT_COMMAND_TYPE>(), type);
      expect_equal("the status", event_status_name(status_of_event(event)), "CL_COMPLETE");
      expect(event.getInfo<CL_EVENT_COMMAND_QUEUE>()() == gpu.queue(), "the command's queue", "another");
      if (gpu.version() < Version{1, 1}) return;
      expect(event.getInfo<CL_EVENT_CONTEXT>()() == gpu.context(), "the command's context", "another");
    });
  }
}

// A user event is the one kind with no queue behind it.
PROBE({.id = "queues.user-event-queries",
       .summary = "A user event starts as CL_SUBMITTED, has no queue, and takes the status that it is given",
       .spec = api_spec("clCreateUserEvent"),
       .rule = "A new user event is CL_SUBMITTED, of type CL_COMMAND_USER, and its queue is null.",
       .needs = {with_opencl(1, 1)}}) {
  cl::UserEvent event(gpu.context);
  const cl_int initial = status_of_event(event);
  CONTROL { event.setStatus(CL_COMPLETE); }
  TRIGGER {
    event.setStatus(CL_COMPLETE);
    expect_equal("the first status", event_status_name(initial), "CL_SUBMITTED");
    expect_equal("the last status", event_status_name(status_of_event(event)), "CL_COMPLETE");
    expect_equal("CL_EVENT_COMMAND_TYPE", event.getInfo<CL_EVENT_COMMAND_TYPE>(), CL_COMMAND_USER);
    expect(!event.getInfo<CL_EVENT_COMMAND_QUEUE>()(), "no queue", "one");
    expect(event.getInfo<CL_EVENT_CONTEXT>()() == gpu.context(), "the event's context", "another");
  }
}

// Completing an event twice would start its dependents twice.
PROBE({.id = "queues.user-event-errors",
       .use = Use::invalid,
       .summary = "clSetUserEventStatus refuses a second call, an unfinished status and a command's event",
       .spec = api_spec("clSetUserEventStatus"),
       .rule = "Only a user event can be set, only once, and only to CL_COMPLETE or a negative value.",
       .needs = {with_opencl(1, 1)}}) {
  cl::UserEvent completed(gpu.context);
  CONTROL { completed.setStatus(CL_COMPLETE); }
  TRIGGER {
    Cases cases;
    const auto refuses = [&](const std::string& name, const cl::Event& event, cl_int status,
                             const std::vector<cl_int>& codes) {
      cases.check(name, [&] { expect_code("clSetUserEventStatus", clSetUserEventStatus(event(), status), codes); });
    };
    completed.setStatus(CL_COMPLETE);
    refuses("a second time", completed, CL_COMPLETE, {CL_INVALID_OPERATION});
    refuses("CL_RUNNING", UserGate(gpu).event, CL_RUNNING, {CL_INVALID_VALUE});
    LoneCopy copy(gpu);
    copy.enqueue(gpu.queue);
    gpu.queue.finish();
    refuses("a command's event", copy.event, CL_COMPLETE, {CL_INVALID_EVENT, CL_INVALID_OPERATION});
    cases.expect_all_held();
  }
}

// Wrappers get this wrong by passing the data of an empty vector.
PROBE({.id = "queues.wait-list-errors",
       .use = Use::invalid,
       .summary = "Every kind of command refuses a wait list that disagrees with its count, or holds a null event",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "A list with no count, a count with no list and an invalid event are CL_INVALID_EVENT_WAIT_LIST.",
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash}) {
  LoneCopy copy(gpu);
  copy.enqueue(gpu.queue);
  gpu.queue.finish();
  TRIGGER {
    check_each_command(gpu, true, [&](cl_command_type, const EnqueueOne& enqueue) {
      cl_event null_event = nullptr;
      expect_code("a list with a count of 0", enqueue(0, &copy.event(), nullptr), {CL_INVALID_EVENT_WAIT_LIST});
      expect_code("a count with no list", enqueue(1, nullptr, nullptr), {CL_INVALID_EVENT_WAIT_LIST});
      expect_code("a null event", enqueue(1, &null_event, nullptr), {CL_INVALID_EVENT_WAIT_LIST});
    });
  }
}

// Programs with a context for each device mix these up, and on a CPU device it may even seem to work.
PROBE({.id = "queues.objects-of-another-context",
       .use = Use::invalid,
       .summary = "A queue refuses the buffers and events of another context",
       .spec = api_spec("clEnqueueCopyBuffer"),
       .rule = "A queue, the buffers of a command and the events that it waits for must share a context."}) {
  LoneCopy own(gpu);
  own.enqueue(gpu.queue), gpu.queue.finish();
  CONTROL { own.expect_done(gpu); }
  TRIGGER {
    const Gpu other = in_new_context(gpu);
    LoneCopy foreign(other);
    foreign.enqueue(other.queue), other.queue.finish();
    Cases cases;
    const auto refuses = [&](const std::string& name, const std::function<void()>& call) {
      cases.check(name, [&] { expect_code("the call", code_of(call), {CL_INVALID_CONTEXT}); });
      gpu.queue.finish();
    };
    cl_int value = 0;
    refuses("read", [&] { gpu.queue.enqueueReadBuffer(foreign.from, CL_TRUE, 0, 4, &value); });
    refuses("write", [&] { gpu.queue.enqueueWriteBuffer(foreign.to, CL_TRUE, 0, 4, &value); });
    refuses("copy", [&] { gpu.queue.enqueueCopyBuffer(foreign.from, own.to, 0, 0, 4); });
    refuses("clWaitForEvents", [&] { cl::WaitForEvents({own.event, foreign.event}); });
    refuses("wait list", [&] { own.enqueue(gpu.queue, {foreign.event}); });
    cases.expect_all_held();
  }
}

// The return code is the only sign of failure that a waiting thread gets.
PROBE({.id = "queues.wait-for-failed-event",
       .use = Use::invalid,
       .summary = "clWaitForEvents gives an error for a user event that has failed",
       .spec = api_spec("clWaitForEvents"),
       .rule = "An event with a negative status makes the call return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.",
       .needs = {with_opencl(1, 1)},
       .workaround = "After waiting, ask each event for its status."}) {
  cl::UserEvent event(gpu.context);  // No command waits for it, so its failure does the context no harm.
  const auto wait_after = [&](cl_int status) { return event.setStatus(status), clWaitForEvents(1, &event()); };
  CONTROL { expect_success("clWaitForEvents", wait_after(CL_COMPLETE)); }
  TRIGGER { expect_code("clWaitForEvents", wait_after(cancelled), {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST}); }
  WORKAROUND {
    wait_after(cancelled);
    expect_equal("the status", status_of_event(event), cancelled);
  }
}

// Failing a user event is the only way to call off a command. What the context does afterwards is up to the driver,
// so the evidence is the host's memory and not an answer from the API.
PROBE({.id = "queues.failed-event-stops-command",
       .use = Use::invalid,
       .summary = "A read that waits for a user event does not run when that fails",
       .spec = api_spec("clSetUserEventStatus"),
       .rule = "A negative status terminates every command that waits for the event.",
       .builds_on = {"queues.user-event-releases-command"}}) {
  TRIGGER { expect_read_cancelled(gpu, {cancelled}); }
}

// PoCL could end such a command once for each failure, and then tripped an assertion. Intel's CPU runtime crashes.
PROBE({.id = "queues.two-failed-events",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "A command can be cancelled by the failure of two of its user events",
       .spec = api_spec("event-objects"),
       .rule = "The first failure terminates the command, and calls on its context are then implementation-defined.",
       .reports = {"https://github.com/pocl/pocl/pull/2216"},
       .builds_on = {"queues.failed-event-stops-command"},
       .symptom = Symptom::crash,
       .workaround = "Complete all but one of the command's user events, and then fail that one."}) {
  TRIGGER { expect_read_cancelled(gpu, {cancelled, cancelled}); }
  WORKAROUND { expect_read_cancelled(gpu, {CL_COMPLETE, cancelled}); }
}

// Intel's CPU runtime says CL_COMPLETE of a command that never ran, so a program takes stale data for its result.
PROBE({.id = "queues.cancelled-command-status",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "A command has a negative status after its user event has failed",
       .spec = api_spec("event-objects"),
       .rule = "A terminated command has a negative status, but calls on its context are then implementation-defined.",
       .builds_on = {"queues.failed-event-stops-command"},
       .workaround = "Ask the command's user events for their status too."}) {
  const auto shows_failure = [&](bool ask_user_event) {
    static cl_int destination;
    const Gpu own = in_new_context(gpu);
    const cl::Buffer buffer = own.buffer<cl_int>({42});
    const EventList events = cancel_read(own, buffer, &destination);
    const cl_int status = status_of_event(ask_user_event ? events.front() : events.back());
    expect(status < 0, "a negative status", event_status_name(status));
  };
  TRIGGER { shows_failure(false); }
  WORKAROUND { shows_failure(true); }
}

// Programs that cancel work with a user event expect to go on. On Rusticl the queue was reported to be dead.
PROBE({.id = "queues.queue-survives-cancellation",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "A queue still works after one of its commands was cancelled",
       .spec = api_spec("event-objects"),
       .rule = "Once a command is terminated, its queue and context may be unusable.",
       .reports = {"https://github.com/KhronosGroup/OpenCL-Docs/issues/1564"},
       .builds_on = {"queues.failed-event-stops-command", "queues.flush-starts-commands"},
       .workaround = "Go on in a new context."}) {
  const auto goes_on = [&](bool same_context) {
    static cl_int destination;
    const Gpu own = in_new_context(gpu);
    const cl::Buffer buffer = own.buffer<cl_int>({42});
    cancel_read(own, buffer, &destination);
    const Gpu next = same_context ? own : in_new_context(gpu);
    LoneCopy copy(next);
    copy.enqueue(next.queue);
    next.queue.flush();
    expect_completion("the next command", copy.event);
    copy.expect_done(next);
  };
  TRIGGER { goes_on(true); }
  WORKAROUND { goes_on(false); }
}

// A driver that tells dependents of a failure only as it happens misses those that come later: they run, or never end.
PROBE({.id = "queues.blocking-read-after-failed-event",
       .use = Use::invalid,
       .summary = "A blocking read gives an error when an event in its wait list has already failed",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "A blocking read whose list holds a failed event gives CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.",
       .needs = {with_opencl(1, 1)},
       .symptom = Symptom::hang,
       .workaround = "Wait for the events on the host, and read only if each of them is CL_COMPLETE."}) {
  const auto read_after = [&](const Gpu& on, cl_int status, bool ask_first) {
    const cl::Buffer buffer = on.buffer<cl_int>({42});
    cl::UserEvent event(on.context);
    event.setStatus(status);
    if (ask_first) clWaitForEvents(1, &event());
    if (ask_first && status_of_event(event) < 0) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    static cl_int value;
    return clEnqueueReadBuffer(on.queue(), buffer(), CL_TRUE, 0, sizeof value, &value, 1, &event(), nullptr);
  };
  const cl_int error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  CONTROL { expect_success("clEnqueueReadBuffer", read_after(gpu, CL_COMPLETE, false)); }
  TRIGGER { expect_code("clEnqueueReadBuffer", read_after(in_new_context(gpu), cancelled, false), {error}); }
  WORKAROUND {
    expect_code("the read after a failure", read_after(gpu, cancelled, true), {error});
    expect_success("the read after a success", read_after(gpu, CL_COMPLETE, true));
  }
}

}  // namespace clq
