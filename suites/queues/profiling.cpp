// The timestamps of commands.
#include "commands.hpp"
#include "gates.hpp"
#include "sample_commands.hpp"

namespace clq {
namespace {

// A pause that keeps two times apart by more than any error in a driver's merging of clocks.
constexpr int clock_margin_ms = 10;

// It starts at the largest value, so that a driver that leaves it untouched shows.
cl_ulong timestamp(const cl::Event& event, cl_profiling_info which) {
  cl_ulong value = CL_ULONG_MAX;
  event.getProfilingInfo(which, &value);
  expect_truthful(value != CL_ULONG_MAX, "a timestamp", "CL_SUCCESS with the output untouched");
  return value;
}

void expect_ascending(const std::string& what, const std::vector<cl_ulong>& times) {
  std::string observed;
  for (const cl_ulong time : times) observed += text(observed.empty() ? "" : ", ", time);
  expect_truthful(std::is_sorted(times.begin(), times.end()) && times.back() > 0, what + " in order and not all zero",
                  observed);
}

// The device's count between two commands, and the least and the most that the host's clock allows for it.
struct Interval {
  double device_ns;
  double least_ns;
  double most_ns;
};

Interval time_a_pause(const Gpu& gpu, int milliseconds) {
  const auto now = [] {
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now().time_since_epoch()).count();
  };
  LoneCopy first(gpu), second(gpu);
  const double before_first = now();
  first.run(gpu.queue);
  const double after_first = now();
  pause_for(milliseconds);
  const double before_second = now();
  second.run(gpu.queue);
  const double after_second = now();
  const auto ticks =
      timestamp(second.event, CL_PROFILING_COMMAND_END) - timestamp(first.event, CL_PROFILING_COMMAND_END);
  return {static_cast<double>(static_cast<cl_long>(ticks)), before_second - after_first, after_second - before_first};
}

void expect_same_pace(const Gpu& gpu, const Interval& interval, double scale = 1) {
  const double tick = gpu.info<size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
  const double measured = interval.device_ns * scale;
  expect_truthful(measured >= interval.least_ns / 2 - tick && measured <= interval.most_ns * 2 + tick,
                  text("the device's clock to advance by about ", cl_long(interval.least_ns), " ns"), text(measured));
}

}  // namespace

// Intel's GPU driver gave a start before the submission, which unsigned subtraction turns into centuries. John the
// Ripper guards against an end of 0 on Apple's HD 4000 driver, and against wild starts on old AMD drivers and the M1.
PROBE({.id = "queues.profiling-order",
       .summary = "The timestamps of every kind of command are in the order of its states",
       .spec = api_spec("profiling-operations"),
       .rule = "The times at which a command is queued, submitted, started and ended come from one device counter.",
       .uses = {"clGetEventProfilingInfo"},
       .reports = {"https://github.com/intel/compute-runtime/issues/344", "John the Ripper, src/opencl_common.c"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Use only the start and the end of a command."},
      working_commands()) {
  gpu.queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
  const auto in_order = [&](const std::string& what, const std::vector<cl_profiling_info>& queries) {
    const int rounds = 5;
    const Operands operands(gpu);
    cases.each([&](cl_command_type type) {
      SampleCommand command(gpu, operands, type);
      for (int round = 0; round < rounds; ++round) {
        cl::Event event;
        expect_success("the enqueue", command.enqueue(0, nullptr, &event()));
        gpu.queue.finish();
        std::vector<cl_ulong> times(queries.size());
        for (size_t i = 0; i < queries.size(); ++i) times[i] = timestamp(event, queries[i]);
        expect_ascending(what, times);
      }
    });
  };
  TRIGGER {
    in_order("queued, submit, start and end", {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT,
                                               CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END});
  }
  WORKAROUND { in_order("start and end", {CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END}); }
}

// ROCm gave these an end before their start, or left the output untouched, which spoiled darktable's timings.
PROBE({.id = "queues.profiling-image-transfers",
       .summary = "Image reads and writes have a start and an end, in that order",
       .spec = api_spec("profiling-operations"),
       .rule = "In a profiling queue, the event of every command stores a timestamp for each change of state.",
       .uses = {"clGetEventProfilingInfo", "clEnqueueReadImage", "clEnqueueWriteImage"},
       .reports = {"https://github.com/darktable-org/darktable/pull/21122"},
       .needs = {with_images, with_full_profile},
       .builds_on = {"queues.profiling-order"}}) {
  TRIGGER {
    const size_t side = 16, pixel_bytes = 4;
    const cl::CommandQueue queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    const cl::Image2D image(clCreateImage2D(gpu.context(), CL_MEM_READ_ONLY, &format, side, side, 0, nullptr, nullptr));
    Octets pixels(side * side * pixel_bytes);
    const Triple corner{}, whole{side, side, 1};
    cl::Event write, read;
    queue.enqueueWriteImage(image, CL_TRUE, corner, whole, 0, 0, pixels.data(), nullptr, &write);
    queue.enqueueReadImage(image, CL_TRUE, corner, whole, 0, 0, pixels.data(), nullptr, &read);
    queue.finish();
    const auto starts_then_ends = [](const cl::Event& event) {
      expect_ascending("start and end",
                       {timestamp(event, CL_PROFILING_COMMAND_START), timestamp(event, CL_PROFILING_COMMAND_END)});
    };
    cases.check<"write">([&] { starts_then_ends(write); });
    cases.check<"read">([&] { starts_then_ends(read); });
  }
}

// Programs written for device-side enqueue ask for this time of every kernel.
PROBE({.id = "queues.profiling-complete",
       .summary = "A kernel with no child kernels has a CL_PROFILING_COMMAND_COMPLETE time, not before its end",
       .spec = api_spec("CL_PROFILING_COMMAND_COMPLETE"),
       .rule = "It is the time at which the command and all its children have finished.",
       .uses = {"CL_PROFILING_COMMAND_COMPLETE"},
       .needs = {with_opencl(2, 0)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Use CL_PROFILING_COMMAND_END for kernels that enqueue no others."}) {
  const auto follows = [&](const std::string& what, cl_profiling_info earlier, cl_profiling_info later) {
    const cl::CommandQueue queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
    const cl::Buffer x = gpu.buffer(step_input());
    cl::Kernel kernel = step_kernel(gpu);
    cl::Event event;
    kernel.setArg(0, x);
    kernel.setArg(1, 1U);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, step_items, cl::NullRange, nullptr, &event);
    queue.finish();
    expect_ascending(what, {timestamp(event, earlier), timestamp(event, later)});
  };
  CONTROL { follows("start and end", CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END); }
  TRIGGER { follows("end and complete", CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_COMPLETE); }
  WORKAROUND { follows("start and end", CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END); }
}

// Apple silicon counts in ticks of 125/3 ns, and early Rusticl gives the same few numbers whatever ran.
PROBE({.id = "queues.profiling-in-nanoseconds",
       .summary = "Timestamps advance by a billion a second",
       .spec = api_spec("profiling-operations"),
       .rule = "Timestamps are readings of a device clock in nanoseconds, which keeps time in every power state.",
       .uses = {"clGetEventProfilingInfo"},
       .reports = {"https://github.com/openmm/openmm/issues/2489"},
       .workaround = "Measure the device's clock against the host's once, and scale by that."}) {
  gpu.queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
  CONTROL { time_a_pause(gpu, 0); }
  TRIGGER { expect_same_pace(gpu, time_a_pause(gpu, 50)); }
  WORKAROUND {
    const Interval calibration = time_a_pause(gpu, 400);
    expect_truthful(calibration.device_ns > 0, "the device's clock to advance", text(calibration.device_ns));
    expect_same_pace(gpu, time_a_pause(gpu, 100), calibration.least_ns / calibration.device_ns);
  }
}

// Two markers are the usual stopwatch around a library call. They have given zero on Intel's CPU runtime, no times on
// AMD's, and times out of order on Intel's GPUs. NVIDIA gave zero for barriers.
PROBE({.id = "queues.profiling-markers",
       .summary = "Markers and barriers have timestamps, which enclose the command between them",
       .spec = api_spec("profiling-operations"),
       .rule = "In a profiling queue, the event of every command stores a timestamp for each change of state.",
       .uses = {"clGetEventProfilingInfo", "clEnqueueMarker", "clEnqueueMarkerWithWaitList",
                "clEnqueueBarrierWithWaitList"},
       .reports = {"https://github.com/inducer/pyopencl/issues/11", "https://github.com/CHIP-SPV/chipStar/issues/1549",
                   "https://github.com/fixstars/clpy/issues/216"},
       .builds_on = {"queues.profiling-in-nanoseconds"},
       .workaround = "Enqueue a tiny copy in place of each marker."}) {
  gpu.queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
  const auto encloses = [&](const std::function<void(cl::Event*)>& mark) {
    LoneCopy copy(gpu);
    cl::Event start, stop;
    mark(&start);
    gpu.queue.finish();
    pause_for(clock_margin_ms);
    copy.run(gpu.queue);
    pause_for(clock_margin_ms);
    mark(&stop);
    gpu.queue.finish();
    const cl_profiling_info end = CL_PROFILING_COMMAND_END;
    expect_ascending("the ends of mark, copy and mark",
                     {timestamp(start, end), timestamp(copy.event, end), timestamp(stop, end)});
  };
  TRIGGER {
    cases.check<"clEnqueueMarker">([&] { encloses([&](cl::Event* event) { gpu.queue.enqueueMarker(event); }); });
    cases.check<"clEnqueueMarkerWithWaitList">([&] {
      with_opencl(1, 2)(gpu);
      encloses([&](cl::Event* event) { gpu.queue.enqueueMarkerWithWaitList(nullptr, event); });
    });
    cases.check<"clEnqueueBarrierWithWaitList">([&] {
      with_opencl(1, 2)(gpu);
      encloses([&](cl::Event* event) { gpu.queue.enqueueBarrierWithWaitList(nullptr, event); });
    });
  }
  WORKAROUND {
    LoneCopy tiny(gpu);
    encloses([&](cl::Event* event) {
      tiny.enqueue(gpu.queue);
      *event = tiny.event;
    });
  }
}

// A driver that answers anyway hands out zeros, which look like times.
PROBE({.id = "queues.profiling-not-available",
       .use = Use::invalid,
       .summary = "There are no timestamps without a profiling queue, for a pending command or for a user event",
       .spec = api_spec("clGetEventProfilingInfo"),
       .rule = "Each of these three cases is CL_PROFILING_INFO_NOT_AVAILABLE.",
       .uses = {"clGetEventProfilingInfo"},
       .builds_on = {"queues.user-event-releases-command"}}) {
  const cl::CommandQueue profiling = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
  CONTROL {
    LoneCopy copy(gpu);
    copy.run(profiling);
    timestamp(copy.event, CL_PROFILING_COMMAND_END);
  }
  TRIGGER {
    const auto has_no_times = [&](const cl::Event& event) {
      expect_refused(gpu, {CL_PROFILING_INFO_NOT_AVAILABLE},
                     [&] { event.getProfilingInfo<CL_PROFILING_COMMAND_END>(); });
    };
    cases.check<"queue=not-profiling">([&] {
      LoneCopy copy(gpu);
      copy.run(gpu.queue);
      has_no_times(copy.event);
    });
    cases.check<"event=pending">([&] {
      LoneCopy copy(gpu);
      UserGate gate(gpu);
      copy.enqueue(profiling, gate.list);
      // A driver may hold all its queues behind the gate, so nothing is finished until that is open.
      const cl_int code = code_of([&] { copy.event.getProfilingInfo<CL_PROFILING_COMMAND_END>(); });
      gate.open();
      profiling.finish();
      expect_code("clGetEventProfilingInfo", code, {CL_PROFILING_INFO_NOT_AVAILABLE});
    });
    cases.check<"event=user">([&] {
      LoneCopy copy(gpu);
      UserGate gate(gpu);
      copy.enqueue(profiling, gate.list);
      gate.open();
      profiling.finish();
      has_no_times(gate.event);
    });
  }
}

// Tracers use this call to put commands and host code on one time line.
PROBE({.id = "queues.device-timer",
       .use = Use::invalid,
       .summary = "clGetDeviceAndHostTimer reads the clock of the timestamps, or is refused if the platform has none",
       .spec = api_spec("clGetDeviceAndHostTimer"),
       .rule = "The device's time has the time base of profiling, and the host's that of clGetHostTimer. With no host "
               "timer, the call is CL_INVALID_OPERATION.",
       .uses = {"clGetDeviceAndHostTimer", "clGetHostTimer"},
       .needs = {with_opencl(2, 1)},
       .builds_on = {"queues.profiling-in-nanoseconds"}}) {
  TRIGGER {
    cl_ulong resolution = 0, before = 0, after = 0, host = 0;
    cl::Platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM)).getInfo(CL_PLATFORM_HOST_TIMER_RESOLUTION, &resolution);
    cases.check<"claimed", Use::valid>([&] {
      skip_unless(resolution != 0, "the platform does not claim a host timer");
      expect_success("clGetDeviceAndHostTimer", clGetDeviceAndHostTimer(gpu.device(), &before, &host));
      const cl::CommandQueue queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
      LoneCopy copy(gpu);
      const cl_ulong host_before = host;
      cl_ulong host_between = 0;
      pause_for(clock_margin_ms);
      copy.run(queue);
      expect_success("clGetHostTimer", clGetHostTimer(gpu.device(), &host_between));
      pause_for(clock_margin_ms);
      expect_success("clGetDeviceAndHostTimer", clGetDeviceAndHostTimer(gpu.device(), &after, &host));
      expect_ascending("timer, command and timer", {before, timestamp(copy.event, CL_PROFILING_COMMAND_END), after});
      expect_ascending("the host's times from both calls", {host_before, host_between, host});
    });
    cases.check<"unclaimed">([&] {
      skip_unless(resolution == 0, "the platform claims a host timer");
      expect_refused(gpu, {CL_INVALID_OPERATION},
                     [&] { return clGetDeviceAndHostTimer(gpu.device(), &before, &host); });
    });
  }
}

}  // namespace clq
