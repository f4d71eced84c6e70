// The timestamps of commands.
#include "commands.hpp"
#include "gates.hpp"

namespace clq {
namespace {

// It starts at the largest value, so that a driver that leaves it untouched shows.
cl_ulong timestamp(const cl::Event& event, cl_profiling_info which) {
  cl_ulong value = CL_ULONG_MAX;
  event.getProfilingInfo(which, &value);
  expect(value != CL_ULONG_MAX, "a timestamp", "CL_SUCCESS with the output untouched");
  return value;
}

void expect_ascending(const std::string& what, const std::vector<cl_ulong>& times) {
  std::string observed;
  for (const cl_ulong time : times) observed += text(observed.empty() ? "" : ", ", time);
  expect(std::is_sorted(times.begin(), times.end()) && times.back() > 0, what + " in order and not all zero", observed);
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
  first.enqueue(gpu.queue), gpu.queue.finish();
  const double after_first = now();
  pause_for(milliseconds);
  const double before_second = now();
  second.enqueue(gpu.queue), gpu.queue.finish();
  const double after_second = now();
  const auto ticks =
      timestamp(second.event, CL_PROFILING_COMMAND_END) - timestamp(first.event, CL_PROFILING_COMMAND_END);
  return {static_cast<double>(static_cast<cl_long>(ticks)), before_second - after_first, after_second - before_first};
}

void expect_same_pace(const Gpu& gpu, const Interval& interval, double scale = 1) {
  const double tick = gpu.info<size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION);
  const double measured = interval.device_ns * scale;
  expect(measured >= interval.least_ns / 2 - tick && measured <= interval.most_ns * 2 + tick,
         text("the device's clock to advance by about ", cl_long(interval.least_ns), " ns"), text(measured));
}

}  // namespace

// Intel's GPU driver gave a start before the submission, which unsigned subtraction turns into centuries. John the
// Ripper guards against an end of 0 on Apple's HD 4000 driver, and against wild starts on old AMD drivers and the M1.
PROBE({.id = "queues.profiling-order",
       .summary = "The timestamps of every kind of command are in the order of its states",
       .spec = api_spec("profiling-operations"),
       .rule = "The times at which a command is queued, submitted, started and ended come from one device counter.",
       .reports = {"https://github.com/intel/compute-runtime/issues/344", "John the Ripper, src/opencl_common.c"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Use only the start and the end of a command."}) {
  gpu.queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
  const auto in_order = [&](const std::string& what, const std::vector<cl_profiling_info>& queries) {
    check_each_command(gpu, false, [&](cl_command_type, const EnqueueOne& enqueue) {
      for (int round = 0; round < 5; ++round) {
        cl::Event event;
        expect_success("the enqueue", enqueue(0, nullptr, &event()));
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
       .reports = {"https://github.com/darktable-org/darktable/pull/21122"},
       .needs = {with_images, with_full_profile},
       .builds_on = {"queues.profiling-order"}}) {
  TRIGGER {
    const cl::CommandQueue queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    const cl::Image2D image(clCreateImage2D(gpu.context(), CL_MEM_READ_ONLY, &format, 16, 16, 0, nullptr, nullptr));
    Octets pixels(16 * 16 * 4);
    const std::array<size_t, 3> corner{}, whole{16, 16, 1};
    cl::Event write, read;
    queue.enqueueWriteImage(image, CL_TRUE, corner, whole, 0, 0, pixels.data(), nullptr, &write);
    queue.enqueueReadImage(image, CL_TRUE, corner, whole, 0, 0, pixels.data(), nullptr, &read);
    queue.finish();
    for (const auto& [name, event] : {std::pair{"write", write}, std::pair{"read", read}}) {
      expect_ascending(text("the start and end of the ", name),
                       {timestamp(event, CL_PROFILING_COMMAND_START), timestamp(event, CL_PROFILING_COMMAND_END)});
    }
  }
}

// Programs written for device-side enqueue ask for this time of every kernel.
PROBE({.id = "queues.profiling-complete",
       .summary = "A kernel with no child kernels has a CL_PROFILING_COMMAND_COMPLETE time, not before its end",
       .spec = api_spec("CL_PROFILING_COMMAND_COMPLETE"),
       .rule = "It is the time at which the command and all its children have finished.",
       .needs = {with_opencl(2, 0)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Use CL_PROFILING_COMMAND_END for kernels that enqueue no others."}) {
  const auto follows = [&](const std::string& what, cl_profiling_info earlier, cl_profiling_info later) {
    const cl::CommandQueue queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
    const cl::Buffer x = gpu.buffer(step_input());
    cl::Kernel kernel = step_kernel(gpu);
    cl::Event event;
    kernel.setArg(0, x), kernel.setArg(1, 1U);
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
       .reports = {"https://github.com/openmm/openmm/issues/2489"},
       .workaround = "Measure the device's clock against the host's once, and scale by that."}) {
  gpu.queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
  CONTROL { time_a_pause(gpu, 0); }
  TRIGGER { expect_same_pace(gpu, time_a_pause(gpu, 50)); }
  WORKAROUND {
    const Interval calibration = time_a_pause(gpu, 400);
    expect(calibration.device_ns > 0, "the device's clock to advance", text(calibration.device_ns));
    expect_same_pace(gpu, time_a_pause(gpu, 100), calibration.least_ns / calibration.device_ns);
  }
}

// Two markers are the usual stopwatch around a library call. They have given zero on Intel's CPU runtime, no times on
// AMD's, and times out of order on Intel's GPUs. NVIDIA gave zero for barriers.
PROBE({.id = "queues.profiling-markers",
       .summary = "Markers and barriers have timestamps, which enclose the command between them",
       .spec = api_spec("profiling-operations"),
       .rule = "In a profiling queue, the event of every command stores a timestamp for each change of state.",
       .reports = {"https://github.com/inducer/pyopencl/issues/11", "https://github.com/CHIP-SPV/chipStar/issues/1549",
                   "https://github.com/fixstars/clpy/issues/216"},
       .builds_on = {"queues.profiling-in-nanoseconds"},
       .workaround = "Enqueue a tiny copy in place of each marker."}) {
  gpu.queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
  // The pauses keep the three times apart by more than any error in a driver's merging of clocks.
  const auto encloses = [&](const std::function<void(cl::Event*)>& mark) {
    LoneCopy copy(gpu);
    cl::Event start, stop;
    mark(&start), gpu.queue.finish(), pause_for(10);
    copy.enqueue(gpu.queue), gpu.queue.finish(), pause_for(10);
    mark(&stop), gpu.queue.finish();
    const cl_profiling_info end = CL_PROFILING_COMMAND_END;
    expect_ascending("the ends of mark, copy and mark",
                     {timestamp(start, end), timestamp(copy.event, end), timestamp(stop, end)});
  };
  TRIGGER {
    Cases cases;
    cases.check("clEnqueueMarker", [&] { encloses([&](cl::Event* e) { gpu.queue.enqueueMarker(e); }); });
    if (gpu.version() >= Version{1, 2}) {
      cases.check("marker", [&] { encloses([&](cl::Event* e) { gpu.queue.enqueueMarkerWithWaitList(nullptr, e); }); });
      cases.check("barrier",
                  [&] { encloses([&](cl::Event* e) { gpu.queue.enqueueBarrierWithWaitList(nullptr, e); }); });
    }
    cases.expect_all_held();
  }
  WORKAROUND {
    LoneCopy tiny(gpu);
    encloses([&](cl::Event* event) { tiny.enqueue(gpu.queue), *event = tiny.event; });
  }
}

// A driver that answers anyway hands out zeros, which look like times.
PROBE({.id = "queues.profiling-not-available",
       .use = Use::invalid,
       .summary = "There are no timestamps without a profiling queue, for a pending command or for a user event",
       .spec = api_spec("clGetEventProfilingInfo"),
       .rule = "Each of these three cases is CL_PROFILING_INFO_NOT_AVAILABLE.",
       .builds_on = {"queues.user-event-releases-command"}}) {
  const cl::CommandQueue profiling = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
  LoneCopy plain(gpu), profiled(gpu);
  CONTROL {
    profiled.enqueue(profiling), profiling.finish();
    timestamp(profiled.event, CL_PROFILING_COMMAND_END);
  }
  TRIGGER {
    Cases cases;
    const auto refuses = [&](const std::string& name, const cl::Event& event) {
      cases.check(name, [&] {
        cl_ulong time = 0;
        const cl_int code = clGetEventProfilingInfo(event(), CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr);
        expect_code("clGetEventProfilingInfo", code, {CL_PROFILING_INFO_NOT_AVAILABLE});
      });
    };
    plain.enqueue(gpu.queue), gpu.queue.finish();
    refuses("a queue without profiling", plain.event);
    UserGate gate(gpu);
    profiled.enqueue(profiling, gate.list);
    refuses("a pending command", profiled.event);
    gate.open(), profiling.finish();
    refuses("a user event", gate.event);
    cases.expect_all_held();
  }
}

// Tracers use this call to put commands and host code on one time line.
PROBE(
    {.id = "queues.device-timer",
     .use = Use::invalid,
     .summary = "clGetDeviceAndHostTimer reads the clock of the timestamps, or is refused if the platform has none",
     .spec = api_spec("clGetDeviceAndHostTimer"),
     .rule = "The device's time has the time base of profiling. With no host timer, the call is CL_INVALID_OPERATION.",
     .needs = {with_opencl(2, 1)},
     .builds_on = {"queues.profiling-in-nanoseconds"}}) {
  TRIGGER {
    cl_ulong resolution = 0, before = 0, after = 0, host = 0;
    cl::Platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM)).getInfo(CL_PLATFORM_HOST_TIMER_RESOLUTION, &resolution);
    const cl_int code = clGetDeviceAndHostTimer(gpu.device(), &before, &host);
    if (resolution == 0) {
      return expect_code("clGetDeviceAndHostTimer with a timer resolution of 0", code, {CL_INVALID_OPERATION});
    }
    expect_success("clGetDeviceAndHostTimer", code);
    gpu.queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
    LoneCopy copy(gpu);
    pause_for(10), copy.enqueue(gpu.queue), gpu.queue.finish(), pause_for(10);
    expect_success("clGetDeviceAndHostTimer", clGetDeviceAndHostTimer(gpu.device(), &after, &host));
    expect_ascending("timer, command and timer", {before, timestamp(copy.event, CL_PROFILING_COMMAND_END), after});
  }
}

}  // namespace clq
