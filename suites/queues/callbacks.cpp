// Callbacks on events, and on the destruction of buffers and contexts.
#include <atomic>
#include <deque>

#include "commands.hpp"
#include "gates.hpp"

namespace clq {
namespace {

struct Heard {
  std::atomic<int> calls = 0;
  std::atomic<cl_int> status = CL_QUEUED;
  std::atomic<int> turn = 0;  // Its place among all the callbacks of the process.
};

// A faulty driver may call long after the probe has ended, so the records last.
Heard& new_record() {
  static std::deque<Heard> records;
  return records.emplace_back();
}

void CL_CALLBACK hear_event(cl_event, cl_int status, void* record) {
  static std::atomic<int> turns = 0;
  Heard& heard = *static_cast<Heard*>(record);
  heard.status = status;
  heard.turn = ++turns;
  ++heard.calls;
}

template <class Object>
void CL_CALLBACK hear_destruction(Object, void* record) {
  hear_event(nullptr, CL_COMPLETE, record);
}

void expect_called(const Heard& heard) {
  expect_truthful(comes_true([&] { return heard.calls > 0; }), "the callback to be called", "no call within a second");
}

void expect_heard(const Heard& heard, cl_int status = CL_COMPLETE) {
  expect_called(heard);
  expect_answer("the number of calls", heard.calls.load(), 1);
  expect_answer("the callback's status", event_status_name(heard.status), event_status_name(status));
}

enum class Registration { while_pending, once_complete };

}  // namespace

// A driver with no thread of its own can call back only from within some later call, such as the event's release.
PROBE({.id = "queues.callback-on-completion",
       .summary = "Each callback of a command is called once when the command completes",
       .spec = api_spec("clSetEventCallback"),
       .rule = "Every registered callback is called when the command reaches the status that it was registered for.",
       .uses = {"clSetEventCallback"},
       .needs = {with_opencl(1, 1)},
       .workaround = "Wait for the event and release it: callbacks must be called before it is destroyed."}) {
  enum class Handle { kept, released };
  const auto hears_both = [&](Handle handle) {
    LoneCopy copy(gpu);
    Heard &first = new_record(), &second = new_record();
    UserGate gate(gpu);
    copy.enqueue(gpu.queue, gate.list);
    copy.event.setCallback(CL_COMPLETE, hear_event, &first);
    copy.event.setCallback(CL_COMPLETE, hear_event, &second);
    pause_for(time_to_run_ms);
    expect_answer("the number of calls before the command could run", first.calls + second.calls, 0);
    gate.open();
    gpu.queue.finish();
    if (handle == Handle::released) copy.event = cl::Event();
    expect_heard(first);
    expect_heard(second);
  };
  CONTROL { UserGate(gpu).open(); }
  TRIGGER { hears_both(Handle::kept); }
  WORKAROUND { hears_both(Handle::released); }
}

// A short command may skip a state, or be past it by the time that the driver looks.
PROBE({.id = "queues.callback-for-each-status",
       .summary = "Callbacks for CL_SUBMITTED and CL_RUNNING are called, each with its own status",
       .spec = api_spec("clSetEventCallback"),
       .rule = "A callback is called when its status is reached or passed, and is given the status that it asked for.",
       .uses = {"clSetEventCallback"},
       .needs = {with_opencl(2, 0)},
       .builds_on = {"queues.callback-on-completion"}},
      combined(Cases<cl_int>{{"status=SUBMITTED", CL_SUBMITTED}, {"status=RUNNING", CL_RUNNING}},
               Cases<Registration>{{"event=pending", Registration::while_pending},
                                   {"event=complete", Registration::once_complete}})) {
  TRIGGER {
    cases.each([&](cl_int status, Registration registration) {
      LoneCopy copy(gpu);
      Heard& heard = new_record();
      UserGate gate(gpu);
      copy.enqueue(gpu.queue, gate.list);
      if (registration == Registration::while_pending) copy.event.setCallback(status, hear_event, &heard);
      gate.open();
      gpu.queue.finish();
      if (registration == Registration::once_complete) copy.event.setCallback(status, hear_event, &heard);
      expect_heard(heard, status);
    });
  }
}

// A program cannot know whether an event is still pending when it registers. ROCm read freed memory here.
PROBE({.id = "queues.callback-on-finished-event",
       .summary = "A callback that is registered on a completed event is called",
       .spec = api_spec("clSetEventCallback"),
       .rule = "All the callbacks of an event are called, at the latest before it is destroyed.",
       .uses = {"clSetEventCallback"},
       .reports = {"https://github.com/ROCm/rocm-systems/issues/1345"},
       .needs = {with_opencl(1, 1)},
       .workaround = "Register the callback before the event can complete."}) {
  const auto hears = [&](Registration registration) {
    Heard& heard = new_record();
    {
      UserGate gate(gpu);
      if (registration == Registration::once_complete) gate.open();
      gate.event.setCallback(CL_COMPLETE, hear_event, &heard);
    }
    expect_heard(heard);
  };
  CONTROL { hears(Registration::while_pending); }
  TRIGGER { hears(Registration::once_complete); }
  WORKAROUND { hears(Registration::while_pending); }
}

// Programs free a command's resources in its callback. PoCL left the callback out when the event failed, and 7.1
// calls it with CL_COMPLETE.
PROBE({.id = "queues.callback-on-failure",
       .use = Use::spoiling,
       .summary = "The completion callback of a user event that fails is called with the error",
       .spec = api_spec("clSetEventCallback"),
       .rule = "A CL_COMPLETE callback is also called on abnormal termination. The error code is promised "
               "only for an event that has a command, which a user event has not.",
       .uses = {"clSetEventCallback", "clSetUserEventStatus"},
       .reports = {"https://github.com/pocl/pocl/issues/1430"},
       .needs = {with_opencl(1, 1)}}) {
  const auto status_heard_for = [&](cl_int status) {
    Heard& heard = new_record();
    {
      cl::UserEvent event(gpu.context);
      event.setCallback(CL_COMPLETE, hear_event, &heard);
      event.setStatus(status);
    }
    expect_called(heard);
    return heard.status.load();
  };
  CONTROL { status_heard_for(CL_COMPLETE); }
  TRIGGER {
    const cl_int status = status_heard_for(CL_OUT_OF_RESOURCES);
    not_required([&] { expect_truthful(status < 0, "the callback to be given an error", event_status_name(status)); });
  }
}

// The natural way to hand an event over to its callback. PoCL and Oclgrind then went on using the freed event.
PROBE({.id = "queues.callback-releases-its-event",
       .summary = "A callback may release the last reference to its user event",
       .spec = api_spec("clSetEventCallback"),
       .rule = "Only blocking and expensive calls are barred from callbacks, and an event outlives its callbacks.",
       .uses = {"clSetEventCallback", "clReleaseEvent"},
       .reports = {"https://github.com/pocl/pocl/issues/1431"},
       .needs = {with_opencl(1, 1)},
       .symptom = Symptom::crash,
       .workaround = "Hold a reference of your own until clSetUserEventStatus has returned."}) {
  enum class Reference { handed_over, held };
  const auto hand_over = [&](Reference reference) {
    const auto release = [](cl_event event, cl_int status, void* record) {
      clReleaseEvent(event);
      hear_event(event, status, record);
    };
    for (int round = 0; round < 20; ++round) {
      Heard& heard = new_record();
      cl_event event = clCreateUserEvent(gpu.context(), nullptr);
      if (reference == Reference::held) clRetainEvent(event);
      const cl::Event held(reference == Reference::held ? event : nullptr);
      expect_success("clSetEventCallback", clSetEventCallback(event, CL_COMPLETE, release, &heard));
      expect_success("clSetUserEventStatus", clSetUserEventStatus(event, CL_COMPLETE));
      expect_heard(heard);
    }
  };
  CONTROL { hand_over(Reference::held); }
  TRIGGER { hand_over(Reference::handed_over); }
  WORKAROUND { hand_over(Reference::held); }
}

// This is how HIP's host functions are put in a queue. A driver that reports completion only for a whole batch
// deadlocks: the batch waits for the callback of its own first command.
PROBE({.id = "queues.callback-releases-later-command",
       .kind = Kind::portability,
       .summary = "A command's callback can set the user event that the next command waits for",
       .spec = api_spec("clSetEventCallback"),
       .rule = "Callbacks may be called asynchronously, and nothing says how soon.",
       .uses = {"clSetEventCallback", "clSetUserEventStatus"},
       .reports = {"https://github.com/intel/compute-runtime/issues/869"},
       .needs = {with_opencl(1, 2)},
       .builds_on = {"queues.user-event-releases-command", "queues.callback-on-completion"},
       .workaround = "Flush the queue before enqueuing the command that waits for the user event."}) {
  enum class Flush { never, before_waiting };
  const auto chain = [&](Flush flush) {
    const auto complete = [](cl_event, cl_int, void* user_event) {
      clSetUserEventStatus(static_cast<cl_event>(user_event), CL_COMPLETE);
      clReleaseEvent(static_cast<cl_event>(user_event));
    };
    LoneCopy copy(gpu);
    std::array<UserGate, 2> gates{UserGate(gpu), UserGate(gpu)};
    for (UserGate& gate : gates) {
      cl::Event barrier;
      gpu.queue.enqueueBarrierWithWaitList(nullptr, &barrier);
      clRetainEvent(gate.event());
      barrier.setCallback(CL_COMPLETE, complete, gate.event());
      if (flush == Flush::before_waiting) gpu.queue.flush();
      gpu.queue.enqueueBarrierWithWaitList(&gate.list);
    }
    copy.enqueue(gpu.queue);
    const auto open_all = [&] {
      for (UserGate& gate : gates) gate.open();
    };
    expect_no_stall(
        "the blocking read", [&] { copy.expect_done(gpu); }, open_all);
  };
  TRIGGER { chain(Flush::never); }
  WORKAROUND { chain(Flush::before_waiting); }
}

// A driver that holds a lock of the queue while it calls back deadlocks on this.
PROBE({.id = "queues.callback-enqueues",
       .summary = "A callback can enqueue a command in its own queue and flush it",
       .spec = api_spec("clSetEventCallback"),
       .rule = "A callback may make non-blocking calls, and should flush the queue that it enqueues in.",
       .uses = {"clSetEventCallback"},
       .builds_on = {"queues.callback-on-completion"},
       .symptom = Symptom::hang}) {
  struct FollowUp {
    cl::CommandQueue queue;
    LoneCopy copy;
    std::atomic<cl_int> code = CL_QUEUED;
  };
  TRIGGER {
    const auto follow_up = [](cl_event, cl_int, void* data) {
      FollowUp& next = *static_cast<FollowUp*>(data);
      next.code = code_of([&] {
        next.copy.enqueue(next.queue);
        next.queue.flush();
      });
    };
    LoneCopy first(gpu);
    auto* next = new FollowUp{gpu.queue, LoneCopy(gpu)};  // Freed only once the callback is known to have run.
    UserGate gate(gpu);
    first.enqueue(gpu.queue, gate.list);
    first.event.setCallback(CL_COMPLETE, follow_up, next);
    gate.open();
    first.event.wait();
    expect_progress(comes_true([&] { return next->code != CL_QUEUED; }), "the callback to return",
                    "no return within a second");
    expect_success("the calls in the callback", next->code);
    next->copy.expect_done(gpu);
    delete next;
  }
}

// A null function that is stored is called later, far from the mistake.
PROBE({.id = "queues.callback-errors",
       .use = Use::invalid,
       .summary = "A null callback, and one for CL_QUEUED, are refused",
       .spec = api_spec("clSetEventCallback"),
       .rule = "A null function, or a status other than submitted, running and complete, is CL_INVALID_VALUE.",
       .uses = {"clSetEventCallback", "clSetMemObjectDestructorCallback"},
       .needs = {with_opencl(1, 1)}}) {
  LoneCopy copy(gpu);
  copy.run(gpu.queue);
  CONTROL { copy.event.setCallback(CL_COMPLETE, hear_event, &new_record()); }
  TRIGGER {
    cases.check<"event;status=QUEUED">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return clSetEventCallback(copy.event(), CL_QUEUED, hear_event, &new_record()); });
    });
    cases.check<"event;function=null">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return clSetEventCallback(copy.event(), CL_COMPLETE, nullptr, nullptr); });
    });
    cases.check<"destructor;function=null">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return clSetMemObjectDestructorCallback(copy.to(), nullptr, nullptr); });
    });
  }
}

// This is how a program learns that it may free the memory behind CL_MEM_USE_HOST_PTR.
PROBE({.id = "queues.buffer-destructor-callbacks",
       .summary = "A buffer's destructor callbacks are called at its last release, the latest first",
       .spec = api_spec("clSetMemObjectDestructorCallback"),
       .rule = "The callbacks are called when the buffer is deleted, in the reverse order of their registration.",
       .uses = {"clSetMemObjectDestructorCallback"},
       .needs = {with_opencl(1, 1)}}) {
  cl::Buffer buffer = gpu.buffer<cl_int>({1});
  CONTROL { expect_values("the buffer", gpu.read<cl_int>(buffer), {1}); }
  TRIGGER {
    Heard &first = new_record(), &second = new_record();
    buffer.setDestructorCallback(hear_destruction, &first);
    buffer.setDestructorCallback(hear_destruction, &second);
    clRetainMemObject(buffer());
    clReleaseMemObject(buffer());
    expect_answer("the number of calls while a reference is left", first.calls + second.calls, 0);
    buffer = cl::Buffer();
    expect_heard(first);
    expect_heard(second);
    expect_truthful(second.turn < first.turn, "the later callback to be called first", "the earlier one");
  }
}

// A driver that calls back at the last release lets the program reuse memory that a command has yet to read.
PROBE({.id = "queues.destructor-waits-for-commands",
       .summary =
           "A buffer's destructor callback may overwrite the host's memory, though a copy from it was in the queue",
       .spec = api_spec("clSetMemObjectDestructorCallback"),
       .rule = "A buffer is deleted, and its callbacks called, only when the commands that use it have finished.",
       .uses = {"clSetMemObjectDestructorCallback", "CL_MEM_USE_HOST_PTR"},
       .builds_on = {"queues.buffer-destructor-callbacks"},
       .workaround = "Call clFinish before releasing a buffer that uses the host's memory."}) {
  const auto copies_from_host_memory = [&](Release release) {
    constexpr size_t page = 4096;
    alignas(page) static std::array<cl_uchar, page> memory;
    const auto reuse = [](cl_mem buffer, void* record) {
      memory.fill(0);
      hear_destruction(buffer, record);
    };
    const Octets data = varied_bytes(page);
    std::ranges::copy(data, memory.begin());
    Heard& heard = new_record();
    const cl::Buffer target = gpu.buffer(Octets(page));
    cl::Buffer source(gpu.context, CL_MEM_USE_HOST_PTR, page, memory.data());
    source.setDestructorCallback(reuse, &heard);
    const Backlog backlog(gpu, gpu.queue);
    gpu.queue.enqueueCopyBuffer(source, target, 0, 0, page);
    if (release == Release::late) gpu.queue.finish();
    source = cl::Buffer();
    gpu.queue.finish();
    comes_true([&] { return heard.calls > 0; });  // Nothing says how soon, but the next part needs the memory.
    expect_values("the copy", gpu.read<cl_uchar>(target), data);
  };
  TRIGGER { copies_from_host_memory(Release::early); }
  WORKAROUND { copies_from_host_memory(Release::late); }
}

// A program that frees the parent's host memory in the callback would pull it from under the sub-buffer.
PROBE({.id = "queues.sub-buffer-keeps-parent",
       .summary = "A released buffer lives on until its sub-buffer is released",
       .spec = api_spec("clReleaseMemObject"),
       .rule = "A buffer cannot be deleted until all its sub-buffers are.",
       .uses = {"clCreateSubBuffer", "clReleaseMemObject"},
       .builds_on = {"queues.buffer-destructor-callbacks"},
       .workaround = "Keep the parent until its sub-buffers are released."}) {
  const auto outlives = [&](Release release) {
    Heard& heard = new_record();
    cl::Buffer parent = gpu.buffer(varied_bytes(256));
    parent.setDestructorCallback(hear_destruction, &heard);
    const cl::Buffer part_of_it = sub_buffer_of(parent, 0, 64);
    if (release == Release::early) parent = cl::Buffer();
    expect_values("the sub-buffer", gpu.read<cl_uchar>(part_of_it), varied_bytes(64));
    expect_answer("the number of calls of the parent's destructor callback", heard.calls.load(), 0);
  };
  TRIGGER { outlives(Release::early); }
  WORKAROUND { outlives(Release::late); }
}

// It is the only signal that the user data of a context's error callback may be freed.
PROBE({.id = "queues.context-destructor-callbacks",
       .summary = "A context's destructor callbacks are called after its last object is released, the latest first",
       .spec = api_spec("clSetContextDestructorCallback"),
       .rule = "A context is deleted once it and all its objects are released, and calls back in reverse order.",
       .uses = {"clSetContextDestructorCallback"},
       .needs = {with_opencl(3, 0)},
       .builds_on = {"queues.buffer-destructor-callbacks"}}) {
  TRIGGER {
    cl::Context context(gpu.device);
    cl::Buffer buffer(context, CL_MEM_READ_WRITE, 16);
    Heard &first = new_record(), &second = new_record();
    for (Heard* heard : {&first, &second}) {
      expect_success("clSetContextDestructorCallback",
                     clSetContextDestructorCallback(context(), hear_destruction, heard));
    }
    context = cl::Context();
    expect_answer("the number of calls while a buffer is left", first.calls + second.calls, 0);
    buffer = cl::Buffer();
    expect_heard(first);
    expect_heard(second);
    expect_truthful(second.turn < first.turn, "the later callback to be called first", "the earlier one");
  }
}

}  // namespace clq
