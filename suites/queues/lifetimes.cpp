// Reference counts, and objects that are released while others still need them.
#include "commands.hpp"
#include "gates.hpp"

namespace clq {
namespace {

template <class Object>
void check_reference_count(const Object& object, cl_uint query) {
  cl_uint before = 0, retained = 0, released = 0;
  object.getInfo(query, &before);
  Object(object).getInfo(query, &retained);  // The copy holds a reference of its own.
  object.getInfo(query, &released);
  expect_answer("the count after a retain", retained, before + 1);
  expect_answer("the count after a release", released, before);
}

}  // namespace

// Leak checkers and the tests of language bindings read these counts.
PROBE({.id = "queues.reference-counts",
       .kind = Kind::portability,
       .summary = "Retaining and releasing an idle object moves its reference count by one",
       .spec = api_spec("CL_MEM_REFERENCE_COUNT"),
       .rule = "Retain adds one and release takes one, but a count that is read is to be taken as already stale.",
       .uses = {"CL_CONTEXT_REFERENCE_COUNT", "CL_QUEUE_REFERENCE_COUNT", "CL_MEM_REFERENCE_COUNT",
                "CL_EVENT_REFERENCE_COUNT"}}) {
  CONTROL { gpu.queue.getInfo<CL_QUEUE_REFERENCE_COUNT>(); }
  TRIGGER {
    const Gpu own = in_new_context(gpu);  // In a used one, the driver may still be letting go of earlier objects.
    const cl::Buffer buffer(own.context, CL_MEM_READ_WRITE, 16);
    cases.check<"context">([&] { check_reference_count(own.context, CL_CONTEXT_REFERENCE_COUNT); });
    cases.check<"queue">([&] { check_reference_count(own.queue, CL_QUEUE_REFERENCE_COUNT); });
    cases.check<"buffer">([&] { check_reference_count(buffer, CL_MEM_REFERENCE_COUNT); });
    cases.check<"user-event">([&] {
      with_opencl(1, 1)(gpu);
      check_reference_count(UserGate(own).event, CL_EVENT_REFERENCE_COUNT);
    });
  }
}

// Bindings with destructors do this to every temporary.
PROBE({.id = "queues.release-while-in-use",
       .summary = "A buffer, kernel and event may be released while their commands are still in the queue",
       .spec = api_spec("clReleaseMemObject"),
       .rule = "An object is deleted only after its count is zero and the commands that use it have finished.",
       .uses = {"clReleaseMemObject", "clReleaseKernel", "clReleaseEvent"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Call clFinish before releasing what commands use."}) {
  const auto through_temporaries = [&](Release release) {
    const size_t bytes = step_items * sizeof(cl_uint);
    const cl::Buffer result = gpu.buffer(step_input());
    std::optional<Backlog> backlog;
    {
      const cl::Buffer temporary = gpu.buffer(step_input());
      const cl::Kernel kernel = step_kernel(gpu);
      cl::Event copied;
      backlog.emplace(gpu, gpu.queue);
      gpu.launch(kernel, step_items, cl::NullRange, temporary, 5U);
      gpu.queue.enqueueCopyBuffer(temporary, result, 0, 0, bytes, nullptr, &copied);
      if (release == Release::late) gpu.queue.finish();
    }
    const cl::Buffer reuses_the_memory = gpu.buffer(Octets(bytes, 0xee));
    expect_values("x", gpu.read<cl_uint>(result), stepped(step_input(), 5));
  };
  TRIGGER { through_temporaries(Release::early); }
  WORKAROUND { through_temporaries(Release::late); }
}

// A chain of commands keeps only its latest event. PoCL once held no reference to the events in a wait list.
PROBE({.id = "queues.release-awaited-event",
       .summary = "An event may be released while a command waits for it",
       .spec = api_spec("clReleaseEvent"),
       .rule = "An event is not deleted while a command in any queue of the context has to wait for it.",
       .uses = {"clReleaseEvent"},
       .reports = {"https://github.com/pocl/pocl/issues/478"},
       .builds_on = {"queues.user-event-releases-command"},
       .symptom = Symptom::crash,
       .workaround = "Keep the events of a wait list until the command has completed."}) {
  const auto waits = [&](Release release) {
    LoneCopy first(gpu), second(gpu);
    cl::UserEvent gate(gpu.context);
    first.enqueue(gpu.queue, {gate});
    second.enqueue(gpu.queue, {first.event});
    if (release == Release::early) first.event = cl::Event();
    gate.setStatus(CL_COMPLETE);
    if (release == Release::early) gate = cl::UserEvent();
    const cl::UserEvent reuses_the_memory(gpu.context);
    clSetUserEventStatus(reuses_the_memory(), CL_COMPLETE);
    first.expect_done(gpu);
    second.expect_done(gpu);
  };
  TRIGGER { waits(Release::early); }
  WORKAROUND { waits(Release::late); }
}

// clvk dropped the commands of a released queue.
PROBE({.id = "queues.release-flushes-queue",
       .summary = "The commands of a queue still run after it is released",
       .spec = api_spec("clReleaseCommandQueue"),
       .rule = "Releasing a queue flushes it, and it is deleted only when its commands have finished.",
       .uses = {"clReleaseCommandQueue"},
       .reports = {"https://github.com/kpet/clvk/issues/243"},
       .builds_on = {"queues.flush-starts-commands"},
       .workaround = "Call clFinish before releasing a queue."}) {
  const auto through_short_lived_queue = [&](Release release) {
    LoneCopy copy(gpu);
    std::optional<Backlog> backlog;
    {
      const cl::CommandQueue queue = gpu.make_queue();
      backlog.emplace(gpu, queue);
      copy.enqueue(queue);
      if (release == Release::late) queue.finish();
    }
    expect_completion("the copy", copy.event);
    copy.event.wait();
    copy.expect_done(gpu);
  };
  TRIGGER { through_short_lived_queue(Release::early); }
  WORKAROUND { through_short_lived_queue(Release::late); }
}

// Profilers collect events, and read their times after the program has done with its queues.
PROBE({.id = "queues.event-outlives-queue",
       .summary = "An event gives its status and timestamps after its queue is released",
       .spec = api_spec("clReleaseEvent"),
       .rule = "An event stays valid until its own reference count is zero.",
       .uses = {"clReleaseCommandQueue", "clGetEventInfo", "clGetEventProfilingInfo"},
       .symptom = Symptom::crash,
       .workaround = "Read the timestamps before releasing the queue."}) {
  const auto reads_end = [&](Release release) {
    cl::CommandQueue queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
    LoneCopy copy(gpu);
    copy.run(queue);
    const cl_ulong end = copy.event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    if (release == Release::early) queue = cl::CommandQueue();
    const cl::CommandQueue reuses_the_memory = gpu.make_queue();
    expect_answer("the status", event_status_name(status_of_event(copy.event)), "CL_COMPLETE");
    expect_answer("the end", copy.event.getProfilingInfo<CL_PROFILING_COMMAND_END>(), end);
  };
  CONTROL { reads_end(Release::late); }
  TRIGGER { reads_end(Release::early); }
  WORKAROUND { reads_end(Release::late); }
}

// Garbage collectors release objects in any order.
PROBE({.id = "queues.release-context-first",
       .summary = "A queue and its buffers work after their context is released",
       .spec = api_spec("clReleaseContext"),
       .rule = "A context is deleted only after its count is zero and all the objects attached to it are released.",
       .uses = {"clReleaseContext"},
       .workaround = "Release the context last."}) {
  const auto copies = [&](Release release) {
    Gpu own = in_new_context(gpu);
    LoneCopy copy(own);
    if (release == Release::early) own.context = cl::Context();
    copy.enqueue(own.queue);
    copy.expect_done(own);
  };
  CONTROL { gpu.read<cl_int>(gpu.buffer<cl_int>({1})); }
  TRIGGER { copies(Release::early); }
  WORKAROUND { copies(Release::late); }
}

}  // namespace clq
