// What events say of themselves, and their errors.
#include "commands.hpp"
#include "gates.hpp"
#include "sample_commands.hpp"

namespace clq {
namespace {

enum class BadList { no_count, no_list, null_event };

}  // namespace

// Tracers and language bindings tell commands apart by these answers.
PROBE({.id = "queues.event-queries",
       .summary = "The event of every kind of command gives its type, queue, context and status",
       .spec = api_spec("event-command-type-table"),
       .rule = "Each enqueue call has its own command type, and a command that was waited for is CL_COMPLETE.",
       .uses = {"clGetEventInfo"},
       .builds_on = {"build.trivial-kernel"}},
      all_commands_on_any_memory()) {
  TRIGGER {
    const Operands operands(gpu);
    cases.each([&](cl_command_type type) {
      SampleCommand command(gpu, operands, type);
      cl::Event event;
      expect_success("the enqueue", command.enqueue(0, nullptr, &event()));
      event.wait();
      expect_answer("CL_EVENT_COMMAND_TYPE", event.getInfo<CL_EVENT_COMMAND_TYPE>(), type);
      expect_answer("the status", event_status_name(status_of_event(event)), "CL_COMPLETE");
      expect_truthful(event.getInfo<CL_EVENT_COMMAND_QUEUE>()() == gpu.queue(), "the command's queue", "another");
      if (gpu.version() < Version{1, 1}) return;
      expect_truthful(event.getInfo<CL_EVENT_CONTEXT>()() == gpu.context(), "the command's context", "another");
    });
  }
}

// A user event is the one kind with no queue behind it.
PROBE({.id = "queues.user-event-queries",
       .summary = "A user event starts as CL_SUBMITTED, has no queue, and takes the status that it is given",
       .spec = api_spec("clCreateUserEvent"),
       .rule = "A new user event is CL_SUBMITTED, of type CL_COMMAND_USER, and its queue is null.",
       .uses = {"clCreateUserEvent", "clGetEventInfo"},
       .needs = {with_opencl(1, 1)}}) {
  cl::UserEvent event(gpu.context);
  const cl_int initial = status_of_event(event);
  CONTROL { event.setStatus(CL_COMPLETE); }
  TRIGGER {
    event.setStatus(CL_COMPLETE);
    cases.check<"CL_EVENT_COMMAND_EXECUTION_STATUS;event=new">(
        [&] { expect_answer("the status", event_status_name(initial), "CL_SUBMITTED"); });
    cases.check<"CL_EVENT_COMMAND_EXECUTION_STATUS;event=set">(
        [&] { expect_answer("the status", event_status_name(status_of_event(event)), "CL_COMPLETE"); });
    cases.check<"CL_EVENT_COMMAND_TYPE">(
        [&] { expect_answer("the type", event.getInfo<CL_EVENT_COMMAND_TYPE>(), CL_COMMAND_USER); });
    cases.check<"CL_EVENT_COMMAND_QUEUE">(
        [&] { expect_truthful(!event.getInfo<CL_EVENT_COMMAND_QUEUE>()(), "no queue", "one"); });
    cases.check<"CL_EVENT_CONTEXT">([&] {
      expect_truthful(event.getInfo<CL_EVENT_CONTEXT>()() == gpu.context(), "the event's context", "another");
    });
  }
}

// Completing an event twice would start its dependents twice.
PROBE({.id = "queues.user-event-errors",
       .use = Use::invalid,
       .summary = "clSetUserEventStatus refuses a second call, an unfinished status and a command's event",
       .spec = api_spec("clSetUserEventStatus"),
       .rule = "Only a user event can be set, only once, and only to CL_COMPLETE or a negative value.",
       .uses = {"clSetUserEventStatus"},
       .needs = {with_opencl(1, 1)}}) {
  CONTROL { cl::UserEvent(gpu.context).setStatus(CL_COMPLETE); }
  TRIGGER {
    cases.check<"event=already-set">([&] {
      cl::UserEvent event(gpu.context);
      event.setStatus(CL_COMPLETE);
      expect_refused(gpu, {CL_INVALID_OPERATION}, [&] { event.setStatus(CL_COMPLETE); });
    });
    cases.check<"status=RUNNING">(
        [&] { expect_refused(gpu, {CL_INVALID_VALUE}, [&] { UserGate(gpu).event.setStatus(CL_RUNNING); }); });
    cases.check<"event=command">([&] {
      LoneCopy copy(gpu);
      copy.run(gpu.queue);
      expect_refused(gpu, {CL_INVALID_EVENT, CL_INVALID_OPERATION},
                     [&] { return clSetUserEventStatus(copy.event(), CL_COMPLETE); });
    });
  }
}

// Wrappers get this wrong by passing the data of an empty vector.
PROBE({.id = "queues.wait-list-errors",
       .use = Use::invalid,
       .summary = "Every kind of command refuses a wait list that disagrees with its count, or holds a null event",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "A list with no count, a count with no list and an invalid event are CL_INVALID_EVENT_WAIT_LIST.",
       .uses = {"clEnqueueNDRangeKernel", "clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clEnqueueCopyBuffer",
                "clEnqueueMapBuffer", "clEnqueueUnmapMemObject", "clEnqueueReadBufferRect", "clEnqueueWriteBufferRect",
                "clEnqueueCopyBufferRect", "clEnqueueFillBuffer", "clEnqueueMarkerWithWaitList",
                "clEnqueueBarrierWithWaitList"},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash},
      combined(all_commands(), Cases<BadList>{{"count=0", BadList::no_count},
                                              {"list=null", BadList::no_list},
                                              {"event=null", BadList::null_event}})) {
  LoneCopy copy(gpu);
  copy.run(gpu.queue);
  TRIGGER {
    const Operands operands(gpu);
    cases.each([&](cl_command_type type, BadList bad) {
      SampleCommand command(gpu, operands, type);
      cl_event listed = bad == BadList::null_event ? nullptr : copy.event();
      const cl_event* list = bad == BadList::no_list ? nullptr : &listed;
      const cl_uint count = bad == BadList::no_count ? 0 : 1;
      expect_refused(gpu, {CL_INVALID_EVENT_WAIT_LIST}, [&] { return command.enqueue(count, list, nullptr); });
    });
  }
}

// Programs with a context for each device mix these up, and on a CPU device it may even seem to work.
PROBE({.id = "queues.objects-of-another-context",
       .use = Use::invalid,
       .summary = "A queue refuses the buffers and events of another context",
       .spec = api_spec("clEnqueueCopyBuffer"),
       .rule = "A queue, the buffers of a command and the events that it waits for must share a context.",
       .uses = {"clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clEnqueueCopyBuffer", "clWaitForEvents"}}) {
  LoneCopy own(gpu);
  own.run(gpu.queue);
  CONTROL { own.expect_done(gpu); }
  TRIGGER {
    const Gpu other = in_new_context(gpu);
    LoneCopy foreign(other);
    foreign.run(other.queue);
    cl_int value = 0;
    cases.check<"read">([&] {
      expect_refused(gpu, {CL_INVALID_CONTEXT},
                     [&] { gpu.queue.enqueueReadBuffer(foreign.from, CL_TRUE, 0, 4, &value); });
    });
    cases.check<"write">([&] {
      expect_refused(gpu, {CL_INVALID_CONTEXT},
                     [&] { gpu.queue.enqueueWriteBuffer(foreign.to, CL_TRUE, 0, 4, &value); });
    });
    cases.check<"copy">([&] {
      expect_refused(gpu, {CL_INVALID_CONTEXT}, [&] { gpu.queue.enqueueCopyBuffer(foreign.from, own.to, 0, 0, 4); });
    });
    cases.check<"clWaitForEvents">([&] {
      expect_refused(gpu, {CL_INVALID_CONTEXT}, [&] { cl::WaitForEvents({own.event, foreign.event}); });
    });
    cases.check<"wait-list">(
        [&] { expect_refused(gpu, {CL_INVALID_CONTEXT}, [&] { own.enqueue(gpu.queue, {foreign.event}); }); });
  }
}

}  // namespace clq
