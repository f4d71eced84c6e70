// Reference counts, and objects that are released while others still need them.
#include "commands.hpp"
#include "gates.hpp"

namespace clq {

// Leak checkers and the tests of language bindings read these counts.
PROBE({.id = "queues.reference-counts",
       .kind = Kind::portability,
       .summary = "Retaining and releasing an idle object moves its reference count by one",
       .spec = api_spec("CL_MEM_REFERENCE_COUNT"),
       .rule = "Retain adds one and release takes one, but a count that is read is to be taken as already stale."}) {
  CONTROL { gpu.queue.getInfo<CL_QUEUE_REFERENCE_COUNT>(); }
  TRIGGER {
    const Gpu own = in_new_context(gpu);  // In a used one, the driver may still be letting go of earlier objects.
    const cl::Buffer buffer(own.context, CL_MEM_READ_WRITE, 16);
    Cases cases;
    const auto counts = [&](const std::string& name, const auto& object, cl_uint query) {
      cases.check(name, [&] {
        cl_uint before = 0, retained = 0, released = 0;
        object.getInfo(query, &before);
        std::decay_t<decltype(object)>(object).getInfo(query, &retained);
        object.getInfo(query, &released);
        expect_values<cl_uint>("the counts", {retained, released}, {before + 1, before});
      });
    };
    counts("context", own.context, CL_CONTEXT_REFERENCE_COUNT);
    counts("queue", own.queue, CL_QUEUE_REFERENCE_COUNT);
    counts("buffer", buffer, CL_MEM_REFERENCE_COUNT);
    if (gpu.version() >= Version{1, 1}) counts("user event", UserGate(own).event, CL_EVENT_REFERENCE_COUNT);
    cases.expect_all_held();
  }
}

// Bindings with destructors do this to every temporary.
PROBE({.id = "queues.release-while-in-use",
       .summary = "A buffer, kernel and event may be released while their commands are still in the queue",
       .spec = api_spec("clReleaseMemObject"),
       .rule = "An object is deleted only after its count is zero and the commands that use it have finished.",
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Call clFinish before releasing what commands use."}) {
  const auto through_temporaries = [&](bool finish_first) {
    const size_t bytes = step_items * sizeof(cl_uint);
    const cl::Buffer result = gpu.buffer(step_input());
    {
      const cl::Buffer temporary = gpu.buffer(step_input());
      const cl::Kernel kernel = step_kernel(gpu);
      cl::Event copied;
      gpu.launch(kernel, step_items, cl::NullRange, temporary, 5U);
      gpu.queue.enqueueCopyBuffer(temporary, result, 0, 0, bytes, nullptr, &copied);
      if (finish_first) gpu.queue.finish();
    }
    const cl::Buffer reuses_the_memory = gpu.buffer(Octets(bytes, 0xee));
    expect_values("x", gpu.read<cl_uint>(result), stepped(step_input(), 5));
  };
  TRIGGER { through_temporaries(false); }
  WORKAROUND { through_temporaries(true); }
}

// A chain of commands keeps only its latest event. PoCL once held no reference to the events in a wait list.
PROBE({.id = "queues.release-awaited-event",
       .summary = "An event may be released while a command waits for it",
       .spec = api_spec("clReleaseEvent"),
       .rule = "An event is not deleted while a command in any queue of the context has to wait for it.",
       .reports = {"https://github.com/pocl/pocl/issues/478"},
       .builds_on = {"queues.user-event-releases-command"},
       .symptom = Symptom::crash,
       .workaround = "Keep the events of a wait list until the command has completed."}) {
  const auto waits = [&](bool keep_events) {
    LoneCopy first(gpu), second(gpu);
    cl::UserEvent gate(gpu.context);
    first.enqueue(gpu.queue, {gate});
    second.enqueue(gpu.queue, {first.event});
    if (!keep_events) first.event = cl::Event();
    gate.setStatus(CL_COMPLETE);
    if (!keep_events) gate = cl::UserEvent();
    const cl::UserEvent reuses_the_memory(gpu.context);
    clSetUserEventStatus(reuses_the_memory(), CL_COMPLETE);
    first.expect_done(gpu);
    second.expect_done(gpu);
  };
  TRIGGER { waits(false); }
  WORKAROUND { waits(true); }
}

// clvk dropped the commands of a released queue.
PROBE({.id = "queues.release-flushes-queue",
       .summary = "The commands of a queue still run after it is released",
       .spec = api_spec("clReleaseCommandQueue"),
       .rule = "Releasing a queue flushes it, and it is deleted only when its commands have finished.",
       .reports = {"https://github.com/kpet/clvk/issues/243"},
       .builds_on = {"queues.flush-starts-commands"},
       .workaround = "Call clFinish before releasing a queue."}) {
  const auto through_short_lived_queue = [&](bool finish_first) {
    LoneCopy copy(gpu);
    {
      const cl::CommandQueue queue = gpu.make_queue();
      copy.enqueue(queue);
      if (finish_first) queue.finish();
    }
    expect_completion("the copy", copy.event);
    copy.event.wait();
    copy.expect_done(gpu);
  };
  TRIGGER { through_short_lived_queue(false); }
  WORKAROUND { through_short_lived_queue(true); }
}

// Profilers collect events, and read their times after the program has done with its queues.
PROBE({.id = "queues.event-outlives-queue",
       .summary = "An event gives its status and timestamps after its queue is released",
       .spec = api_spec("clReleaseEvent"),
       .rule = "An event stays valid until its own reference count is zero.",
       .symptom = Symptom::crash,
       .workaround = "Read the timestamps before releasing the queue."}) {
  const auto reads_end = [&](bool keep_queue) {
    cl::CommandQueue queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
    LoneCopy copy(gpu);
    copy.enqueue(queue), queue.finish();
    const cl_ulong end = copy.event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    if (!keep_queue) queue = cl::CommandQueue();
    const cl::CommandQueue reuses_the_memory = gpu.make_queue();
    expect_equal("the status", event_status_name(status_of_event(copy.event)), "CL_COMPLETE");
    expect_equal("the end", copy.event.getProfilingInfo<CL_PROFILING_COMMAND_END>(), end);
  };
  CONTROL { reads_end(true); }
  TRIGGER { reads_end(false); }
  WORKAROUND { reads_end(true); }
}

// Garbage collectors release objects in any order.
PROBE({.id = "queues.release-context-first",
       .summary = "A queue and its buffers work after their context is released",
       .spec = api_spec("clReleaseContext"),
       .rule = "A context is deleted only after its count is zero and all the objects attached to it are released.",
       .workaround = "Release the context last."}) {
  const auto copies = [&](bool keep_context) {
    Gpu own = in_new_context(gpu);
    LoneCopy copy(own);
    if (!keep_context) own.context = cl::Context();
    copy.enqueue(own.queue);
    copy.expect_done(own);
  };
  CONTROL { gpu.read<cl_int>(gpu.buffer<cl_int>({1})); }
  TRIGGER { copies(false); }
  WORKAROUND { copies(true); }
}

}  // namespace clq
