// The order in which commands run: in one queue, in order and out of it.
#include "commands.hpp"
#include "gates.hpp"
#include "sample_commands.hpp"

namespace clq {
namespace {

void with_out_of_order_queues(const Gpu& gpu) {
  const auto properties = gpu.info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES);
  skip_unless(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "the device does not claim out-of-order queues");
}

enum class Separator { barrier, old_barrier, marker, old_marker, wait_list };

// Gives the wait list that a later command then needs, to follow the `earlier` ones.
EventList enqueue_separator(const cl::CommandQueue& queue, Separator separator, const EventList& earlier) {
  if (separator == Separator::wait_list) return earlier;
  EventList list;
  if (separator == Separator::barrier) queue.enqueueBarrierWithWaitList();
  if (separator == Separator::old_barrier) queue.enqueueBarrier();
  if (separator == Separator::marker) queue.enqueueMarkerWithWaitList(nullptr, &list.emplace_back());
  if (separator == Separator::old_marker) queue.enqueueMarker(&list.emplace_back());
  return list;
}

// What the first word of each operand starts as, and what an earlier command stores in the first buffer.
constexpr cl_uint host_word = 7, second_word = 20, earlier_word = 100;

// The first word of each operand, once a command has followed that earlier one.
struct CommandEffect {
  cl_command_type type;
  cl_uint first = earlier_word, second = second_word, host = host_word;
};

Cases<CommandEffect> command_effects() {
  return {{"kernel", {.type = CL_COMMAND_NDRANGE_KERNEL, .first = stepped({earlier_word}, 1)[0]}},
          {"read", {.type = CL_COMMAND_READ_BUFFER, .host = earlier_word}},
          {"write", {.type = CL_COMMAND_WRITE_BUFFER, .first = host_word}},
          {"copy", {.type = CL_COMMAND_COPY_BUFFER, .second = earlier_word}},
          {"read-rect", {.type = CL_COMMAND_READ_BUFFER_RECT, .host = earlier_word}},
          {"write-rect", {.type = CL_COMMAND_WRITE_BUFFER_RECT, .first = host_word}},
          {"copy-rect", {.type = CL_COMMAND_COPY_BUFFER_RECT, .second = earlier_word}},
          {"fill", {.type = CL_COMMAND_FILL_BUFFER, .first = host_word}}};
}

}  // namespace

// Drivers give transfers and kernels to different engines, and must join them up again.
PROBE({.id = "queues.in-order-chain",
       .summary = "Writes, kernels and copies in an in-order queue each see what the one before did",
       .spec = api_spec("CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"),
       .rule = "Without the out-of-order property, commands and their effects appear in the order of enqueueing.",
       .uses = {"clEnqueueWriteBuffer", "clEnqueueNDRangeKernel", "clEnqueueCopyBuffer"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Call clFinish after each command."}) {
  const auto chain = [&](const std::function<void()>& between) {
    static const auto input = step_input();
    const size_t bytes = step_items * sizeof(cl_uint);
    const cl::Kernel kernel = step_kernel(gpu);
    cl::Buffer current = gpu.buffer(stepped(input, 0)), next = gpu.buffer(stepped(input, 0));
    auto expected = input;
    gpu.queue.enqueueWriteBuffer(current, CL_FALSE, 0, bytes, input.data());
    for (cl_uint n = 1; n <= 8; ++n) {
      between();
      gpu.launch(kernel, step_items, cl::NullRange, current, n);
      between();
      gpu.queue.enqueueCopyBuffer(current, next, 0, 0, bytes);
      std::swap(current, next);
      expected = stepped(expected, n);
    }
    between();
    expect_values("x", gpu.read<cl_uint>(current), expected);
  };
  TRIGGER {
    chain([] {});
  }
  WORKAROUND {
    chain([&] { gpu.queue.finish(); });
  }
}

// Loops set an argument and enqueue, over and over. A driver that reads the arguments when the kernel starts runs
// every pass with the last ones, as Clover does.
PROBE({.id = "queues.arguments-taken-at-enqueue",
       .summary = "A kernel that is waiting in a queue keeps the arguments that it was enqueued with",
       .spec = api_spec("clSetKernelArg"),
       .rule = "Setting an argument affects later launches, and not those that are already enqueued.",
       .uses = {"clSetKernelArg", "clEnqueueNDRangeKernel"},
       .builds_on = {"build.trivial-kernel", "queues.user-event-releases-command"},
       .workaround = "Use a kernel object of its own for each launch that is in the queue."}) {
  enum class Kernels { one_each, shared };
  const auto launches_twice = [&](Kernels kernels) {
    cl::Kernel first = step_kernel(gpu);
    cl::Kernel second = kernels == Kernels::shared ? first : cl::Kernel(first.getInfo<CL_KERNEL_PROGRAM>(), "k");
    const cl::Buffer x = gpu.buffer(step_input()), y = gpu.buffer(step_input());
    UserGate gate(gpu);
    first.setArg(0, x);
    first.setArg(1, 1U);
    gpu.queue.enqueueNDRangeKernel(first, cl::NullRange, step_items, cl::NullRange, &gate.list);
    second.setArg(0, y);
    second.setArg(1, 2U);
    gpu.queue.enqueueNDRangeKernel(second, cl::NullRange, step_items);
    gate.open();
    expect_values("x", gpu.read<cl_uint>(x), stepped(step_input(), 1));
    expect_values("y", gpu.read<cl_uint>(y), stepped(step_input(), 2));
  };
  TRIGGER { launches_twice(Kernels::shared); }
  WORKAROUND { launches_twice(Kernels::one_each); }
}

// The simplest use of a user event, and so the control of the other probes that hold commands back with one. PoCL's
// basic device hung in clSetUserEventStatus here.
PROBE({.id = "queues.user-event-releases-command",
       .summary = "A command that waits for a user event runs once that is set, and not before",
       .spec = api_spec("clSetUserEventStatus"),
       .rule = "A command launches when every event of its wait list is CL_COMPLETE.",
       .uses = {"clCreateUserEvent", "clSetUserEventStatus"},
       .reports = {"https://github.com/pocl/pocl/issues/1177"},
       .needs = {with_opencl(1, 1)}}) {
  LoneCopy copy(gpu);
  CONTROL { copy.enqueue(gpu.queue); }
  TRIGGER {
    UserGate gate(gpu);
    copy.enqueue(gpu.queue, gate.list);
    expect_held_back("the copy", copy.event, gpu.queue, gate);
  }
  copy.expect_done(gpu);
}

// Each kind of command has a path of its own through a driver. Intel's GPU driver hung in an unmap with a wait list.
PROBE({.id = "queues.wait-list-of-each-command",
       .summary = "Every kind of command obeys its wait list",
       .spec = api_spec("event-objects"),
       .rule = "No command starts before all the events that it waits for have completed.",
       .uses = {"clEnqueueNDRangeKernel",     "clEnqueueReadBuffer",         "clEnqueueWriteBuffer",
                "clEnqueueCopyBuffer",        "clEnqueueMapBuffer",          "clEnqueueUnmapMemObject",
                "clEnqueueReadBufferRect",    "clEnqueueWriteBufferRect",    "clEnqueueCopyBufferRect",
                "clEnqueueFillBuffer",        "clEnqueueMarkerWithWaitList", "clEnqueueBarrierWithWaitList",
                "clEnqueueMigrateMemObjects", "clEnqueueReadImage",          "clEnqueueWriteImage",
                "clEnqueueCopyImage",         "clEnqueueCopyImageToBuffer",  "clEnqueueCopyBufferToImage",
                "clEnqueueMapImage",          "clEnqueueFillImage"},
       .reports = {"https://github.com/intel/compute-runtime/issues/247"},
       .builds_on = {"build.trivial-kernel", "queues.user-event-releases-command"}},
      all_commands_on_any_memory()) {
  TRIGGER {
    const Operands operands(gpu);
    cases.each([&](cl_command_type type) {
      SampleCommand command(gpu, operands, type);
      cl::Event event;
      UserGate gate(gpu);
      expect_success("the enqueue", command.enqueue(1, &gate.event(), &event()));
      expect_held_back("the command", event, gpu.queue, gate);
    });
  }
}

// Hardware barriers have a few slots for dependencies, so a long list has to be split, and an event at a seam
// is the one to get lost.
PROBE({.id = "queues.long-wait-list",
       .summary = "A command waits for each of 100 events",
       .spec = api_spec("event-objects"),
       .rule = "A wait list has no limit of length, and all of its events count.",
       .uses = {"clEnqueueCopyBuffer", "clCreateUserEvent"},
       .builds_on = {"queues.user-event-releases-command"}},
      keyed<std::ptrdiff_t>("pending", {0, 7, 8, 31, 32, 50, 63, 64, 99})) {
  TRIGGER {
    const size_t length = 100;
    cases.each([&](std::ptrdiff_t pending) {
      LoneCopy copy(gpu);
      std::vector<cl::UserEvent> others;
      while (others.size() < length - 1) others.emplace_back(gpu.context);
      UserGate gate(gpu);
      EventList list(others.begin(), others.end());
      list.insert(list.begin() + pending, gate.event);
      copy.enqueue(gpu.queue, list);
      for (cl::UserEvent& other : others) other.setStatus(CL_COMPLETE);
      expect_held_back("the copy", copy.event, gpu.queue, gate);
    });
  }
}

// A driver that parks a blocked command must park the rest of the queue behind it.
PROBE({.id = "queues.in-order-behind-blocked-command",
       .summary = "In an in-order queue, nothing overtakes a command that waits for a user event",
       .spec = api_spec("CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"),
       .rule = "Each command of an in-order queue has the one before it as a prerequisite.",
       .uses = {"clCreateUserEvent"},
       .builds_on = {"queues.user-event-releases-command"},
       .workaround = "Put each command's event in the wait list of the next."}) {
  LoneCopy first(gpu), second(gpu);
  UserGate gate(gpu);
  first.enqueue(gpu.queue, gate.list);
  TRIGGER { second.enqueue(gpu.queue); }
  WORKAROUND { second.enqueue(gpu.queue, {first.event}); }
  if (second.event()) expect_held_back("the second copy", second.event, gpu.queue, gate);
}

// A driver that shares the host's memory can do a small transfer in the call, and hold back only its event.
PROBE({.id = "queues.effects-in-order",
       .summary = "A command that has to wait for a held copy reads what that wrote, or overwrites it",
       .spec = api_spec("execution-model-sync"),
       .rule = "A command reads and changes memory only after the commands that it follows, by queue or by wait list.",
       .uses = {"clEnqueueNDRangeKernel", "clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clEnqueueCopyBuffer",
                "clEnqueueReadBufferRect", "clEnqueueWriteBufferRect", "clEnqueueCopyBufferRect",
                "clEnqueueFillBuffer"},
       .builds_on = {"build.trivial-kernel", "queues.user-event-releases-command"}},
      combined(command_effects(),
               Cases<cl_command_queue_properties>{{"queue=in-order", 0},
                                                  {"queue=out-of-order", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}})) {
  TRIGGER {
    const Operands operands(gpu);
    const cl::Buffer source = gpu.buffer<cl_uint>({earlier_word});
    cases.each([&](const CommandEffect& effect, cl_command_queue_properties properties) {
      const bool needs_list = properties != 0;
      if (needs_list) with_out_of_order_queues(gpu);
      for (const cl::Buffer& buffer : {operands.first, operands.second}) {
        gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof second_word, &second_word);
      }
      gpu.queue.finish();
      SampleCommand::host[0] = host_word;
      const Gpu own{gpu.device, gpu.context, gpu.make_queue(properties)};
      SampleCommand command(own, operands, effect.type);
      cl::Event earlier, later;
      UserGate gate(gpu);
      own.queue.enqueueCopyBuffer(source, operands.first, 0, 0, sizeof earlier_word, &gate.list, &earlier);
      expect_success("the enqueue", command.enqueue(needs_list ? 1 : 0, needs_list ? &earlier() : nullptr, &later()));
      expect_held_back("the command", later, own.queue, gate);
      expect_equal("the first buffer's first word", gpu.read<cl_uint>(operands.first)[0], effect.first);
      expect_equal("the second buffer's first word", gpu.read<cl_uint>(operands.second)[0], effect.second);
      expect_equal("the host's first word", SampleCommand::host[0], effect.host);
    });
  }
}

// Here the wait list is all that orders two commands.
PROBE({.id = "queues.out-of-order-wait-list",
       .summary = "In an out-of-order queue, a command waits for the commands in its wait list",
       .spec = api_spec("event-objects"),
       .rule = "A command launches only when every event of its wait list is CL_COMPLETE.",
       .uses = {"CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"},
       .needs = {with_out_of_order_queues},
       .builds_on = {"queues.user-event-releases-command"}}) {
  TRIGGER {
    const cl::CommandQueue queue = gpu.make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    LoneCopy first(gpu), second(gpu);
    UserGate gate(gpu);
    first.enqueue(queue, gate.list);
    second.enqueue(queue, {first.event});
    expect_held_back("the second copy", second.event, queue, gate);
    second.expect_done(gpu);
  }
}

// Barriers do nothing in an in-order queue, and a marker there need only follow the latest command, so a driver can
// get far with both of them wrong.
PROBE({.id = "queues.out-of-order-barriers",
       .summary = "In an out-of-order queue, barriers and markers with no list wait for all earlier commands",
       .spec = api_spec("clEnqueueBarrierWithWaitList"),
       .rule = "With no list, both complete after all earlier commands. Later commands wait for a barrier.",
       .uses = {"CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "clEnqueueBarrierWithWaitList", "clEnqueueBarrier",
                "clEnqueueMarkerWithWaitList", "clEnqueueMarker"},
       .needs = {with_opencl(1, 2)},
       .builds_on = {"queues.out-of-order-wait-list"},
       .workaround = "Name the earlier commands in the wait list of each later one."},
      Cases<Separator>{{"clEnqueueBarrierWithWaitList", Separator::barrier},
                       {"clEnqueueBarrier", Separator::old_barrier},
                       {"clEnqueueMarkerWithWaitList", Separator::marker},
                       {"clEnqueueMarker", Separator::old_marker}}) {
  const cl::CommandQueue queue = gpu.make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const auto separates = [&](Separator separator) {
    LoneCopy blocked(gpu), unblocked(gpu), later(gpu);
    UserGate gate(gpu);
    blocked.enqueue(queue, gate.list);
    unblocked.enqueue(queue);
    const EventList list = enqueue_separator(queue, separator, {blocked.event, unblocked.event});
    later.enqueue(queue, list);
    expect_held_back("the later copy", later.event, queue, gate);
  };
  TRIGGER { cases.each(separates); }
  WORKAROUND { separates(Separator::wait_list); }
}

// NVIDIA's driver stops the whole queue at a command that waits for a user event. A program that sets
// the event only after a later command has run is then deadlocked.
PROBE({.id = "queues.out-of-order-overtaking",
       .kind = Kind::portability,
       .summary = "In an out-of-order queue, a free command overtakes one that waits for a user event",
       .spec = api_spec("CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"),
       .rule = "The property permits reordering, and does not promise it.",
       .uses = {"CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "clCreateUserEvent"},
       .reports = {"https://github.com/KhronosGroup/OpenCL-CTS/issues/1661"},
       .needs = {with_out_of_order_queues},
       .builds_on = {"queues.user-event-releases-command"},
       .workaround = "Enqueue a command only after the user events that it needs have been set."}) {
  const cl::CommandQueue queue = gpu.make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  LoneCopy blocked(gpu), unblocked(gpu);
  UserGate gate(gpu);
  TRIGGER { blocked.enqueue(queue, gate.list); }
  unblocked.enqueue(queue);
  expect_no_stall(
      "clWaitForEvents on the free copy", [&] { unblocked.event.wait(); }, [&] { gate.open(); });
  gate.open();
  WORKAROUND { blocked.enqueue(queue, gate.list); }
  queue.finish();
  unblocked.expect_done(gpu);
  if (blocked.event()) blocked.expect_done(gpu);
}

// OpenCL 1.1 programs have no other way to make a queue wait. Some later drivers left the call out.
PROBE({.id = "queues.enqueue-wait-for-events",
       .summary = "clEnqueueWaitForEvents holds back the commands that follow it",
       .spec = api_spec("clEnqueueWaitForEvents"),
       .rule = "The call is deprecated since OpenCL 1.2 but still part of the API: later commands wait for its events.",
       .uses = {"clEnqueueWaitForEvents"},
       .builds_on = {"queues.user-event-releases-command"},
       .symptom = Symptom::crash,
       .workaround = "Put the events in the wait list of the next command."}) {
  LoneCopy copy(gpu);
  UserGate gate(gpu);
  TRIGGER {
    expect_success("clEnqueueWaitForEvents", clEnqueueWaitForEvents(gpu.queue(), 1, &gate.event()));
    copy.enqueue(gpu.queue);
  }
  WORKAROUND { copy.enqueue(gpu.queue, gate.list); }
  if (copy.event()) expect_held_back("the copy", copy.event, gpu.queue, gate);
}

// Time-stepping codes enqueue a whole run before they wait.
PROBE({.id = "queues.deep-queue",
       .kind = Kind::portability,
       .summary = "A queue takes 2000 commands with no flush between them",
       .spec = api_spec("clFlush"),
       .rule = "No depth is promised, and any enqueue may run out of resources.",
       .uses = {"clEnqueueCopyBuffer"},
       .workaround = "Call clFinish every few hundred commands."}) {
  const auto pass_along = [&](size_t copies, size_t finish_every) {
    const Octets data = varied_bytes(copies);
    const cl::Buffer from = gpu.buffer(data), to = gpu.buffer(Octets(copies));
    for (size_t i = 0; i < copies; ++i) {
      gpu.queue.enqueueCopyBuffer(from, to, i, i, 1);
      if ((i + 1) % finish_every == 0) gpu.queue.finish();
    }
    expect_values("the copies", gpu.read<cl_uchar>(to), data);
  };
  CONTROL { pass_along(8, 8); }
  TRIGGER { pass_along(2000, 2000); }
  WORKAROUND { pass_along(2000, 200); }
}

}  // namespace clq
