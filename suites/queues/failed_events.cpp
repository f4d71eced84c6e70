// User events that end in failure, and the commands that wait for them.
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

// The return code is the only sign of failure that a waiting thread gets.
PROBE({.id = "queues.wait-for-failed-event",
       .use = Use::spoiling,
       .summary = "clWaitForEvents gives an error for a user event that has failed",
       .spec = api_spec("clWaitForEvents"),
       .rule = "An event with a negative status makes the call return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.",
       .uses = {"clWaitForEvents", "clSetUserEventStatus"},
       .needs = {with_opencl(1, 1)},
       .workaround = "After waiting, ask each event for its status."}) {
  cl::UserEvent event(gpu.context);  // No command waits for it, so its failure does the context no harm.
  const auto wait_after = [&](cl_int status) {
    event.setStatus(status);
    return clWaitForEvents(1, &event());
  };
  CONTROL { expect_success("clWaitForEvents", wait_after(CL_COMPLETE)); }
  TRIGGER { expect_code("clWaitForEvents", wait_after(cancelled), {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST}); }
  WORKAROUND {
    wait_after(cancelled);
    expect_answer("the status", status_of_event(event), cancelled);
  }
}

// Failing a user event is the only way to call off a command. What the context does afterwards is up to the driver,
// so the evidence is the host's memory and not an answer from the API.
PROBE({.id = "queues.failed-event-stops-command",
       .use = Use::spoiling,
       .summary = "A read that waits for a user event does not run when that fails",
       .spec = api_spec("clSetUserEventStatus"),
       .rule = "A negative status terminates every command that waits for the event.",
       .uses = {"clSetUserEventStatus"},
       .builds_on = {"queues.user-event-releases-command"}}) {
  TRIGGER { expect_read_cancelled(gpu, {cancelled}); }
}

// PoCL could end such a command once for each failure, and then tripped an assertion. Intel's CPU runtime crashes.
PROBE({.id = "queues.two-failed-events",
       .kind = Kind::portability,
       .use = Use::spoiling,
       .summary = "A command can be cancelled by the failure of two of its user events",
       .spec = api_spec("event-objects"),
       .rule = "The first failure terminates the command, and calls on its context are then implementation-defined.",
       .uses = {"clSetUserEventStatus"},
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
       .use = Use::spoiling,
       .summary = "A command has a negative status after its user event has failed",
       .spec = api_spec("event-objects"),
       .rule = "A terminated command has a negative status, but calls on its context are then implementation-defined.",
       .uses = {"clSetUserEventStatus", "clGetEventInfo"},
       .builds_on = {"queues.failed-event-stops-command"},
       .workaround = "Ask the command's user events for their status too."}) {
  enum class Asked { command, user_event };
  const auto shows_failure = [&](Asked asked) {
    static cl_int destination;
    const Gpu own = in_new_context(gpu);
    const cl::Buffer buffer = own.buffer<cl_int>({42});
    const EventList events = cancel_read(own, buffer, &destination);
    const cl_int status = status_of_event(asked == Asked::user_event ? events.front() : events.back());
    expect_truthful(status < 0, "a negative status", event_status_name(status));
  };
  TRIGGER { shows_failure(Asked::command); }
  WORKAROUND { shows_failure(Asked::user_event); }
}

// Programs that cancel work with a user event expect to go on. On Rusticl the queue was reported to be dead.
PROBE({.id = "queues.queue-survives-cancellation",
       .kind = Kind::portability,
       .use = Use::spoiling,
       .summary = "A queue still works after one of its commands was cancelled",
       .spec = api_spec("event-objects"),
       .rule = "Once a command is terminated, its queue and context may be unusable.",
       .uses = {"clSetUserEventStatus"},
       .reports = {"https://github.com/KhronosGroup/OpenCL-Docs/issues/1564"},
       .builds_on = {"queues.failed-event-stops-command", "queues.flush-starts-commands"},
       .workaround = "Go on in a new context."}) {
  enum class Next { new_context, same_context };
  const auto goes_on = [&](Next where) {
    static cl_int destination;
    const Gpu own = in_new_context(gpu);
    const cl::Buffer buffer = own.buffer<cl_int>({42});
    cancel_read(own, buffer, &destination);
    const Gpu next = where == Next::same_context ? own : in_new_context(gpu);
    LoneCopy copy(next);
    copy.enqueue(next.queue);
    next.queue.flush();
    expect_completion("the next command", copy.event);
    copy.expect_done(next);
  };
  TRIGGER { goes_on(Next::same_context); }
  WORKAROUND { goes_on(Next::new_context); }
}

// A driver that tells dependents of a failure only as it happens misses those that come later: they run, or never end.
PROBE({.id = "queues.blocking-read-after-failed-event",
       .use = Use::spoiling,
       .summary = "A blocking read gives an error when an event in its wait list has already failed",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "A blocking read whose list holds a failed event gives CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.",
       .uses = {"clEnqueueReadBuffer", "clSetUserEventStatus"},
       .needs = {with_opencl(1, 1)},
       .symptom = Symptom::hang,
       .workaround = "Wait for the events on the host, and read only if each of them is CL_COMPLETE."}) {
  enum class Reading { at_once, after_asking };
  const cl_int error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  const auto read_after = [&](const Gpu& on, cl_int status, Reading reading) -> cl_int {
    const cl::Buffer buffer = on.buffer<cl_int>({42});
    cl::UserEvent event(on.context);
    event.setStatus(status);
    if (reading == Reading::after_asking) {
      clWaitForEvents(1, &event());
      if (status_of_event(event) < 0) return error;
    }
    static cl_int value;
    return clEnqueueReadBuffer(on.queue(), buffer(), CL_TRUE, 0, sizeof value, &value, 1, &event(), nullptr);
  };
  CONTROL { expect_success("clEnqueueReadBuffer", read_after(gpu, CL_COMPLETE, Reading::at_once)); }
  TRIGGER { expect_code("clEnqueueReadBuffer", read_after(in_new_context(gpu), cancelled, Reading::at_once), {error}); }
  WORKAROUND {
    expect_code("the read after a failure", read_after(gpu, cancelled, Reading::after_asking), {error});
    expect_success("the read after a success", read_after(gpu, CL_COMPLETE, Reading::after_asking));
  }
}

}  // namespace clq
