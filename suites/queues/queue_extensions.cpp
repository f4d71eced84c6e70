// Extensions that add a kind of queue, or another way to make one.
#include "commands.hpp"
#include "extensions.hpp"
#include "gates.hpp"

namespace clq {

// Programs that also run on OpenCL 1.2 ask for this function first, and use it on newer devices too.
PROBE({.id = "queues.creation-by-extension-name",
       .summary = "clCreateCommandQueueWithPropertiesKHR gives a working queue with the properties asked for",
       .spec = api_spec("cl_khr_create_command_queue"),
       .rule = "It does what the function of OpenCL 2.0 does.",
       .uses = {"cl_khr_create_command_queue"},
       .needs = {with_opencl(1, 2), with_extension("cl_khr_create_command_queue")}}) {
  TRIGGER {
    const std::array<cl_properties, 3> properties{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    const cl::CommandQueue queue(make_by_extension<cl_command_queue>(gpu, "clCreateCommandQueueWithPropertiesKHR",
                                                                     gpu.context(), gpu.device(), properties.data()));
    expect_answer("CL_QUEUE_PROPERTIES", queue.getInfo<CL_QUEUE_PROPERTIES>(), CL_QUEUE_PROFILING_ENABLE);
    LoneCopy copy(gpu);
    copy.run(queue);
    copy.expect_done(gpu);
  }
}

// A program with threads of its own uses such a queue for each, and waits for nothing.
PROBE({.id = "queues.execution-by-calling-thread",
       .summary = "On a queue of cl_intel_exec_by_local_thread, a command is complete when its call returns",
       .spec = extension_spec("intel/cl_intel_exec_by_local_thread.txt"),
       .rule = "The calling thread executes the command, and the event that it gets is complete.",
       .uses = {"cl_intel_exec_by_local_thread"},
       .needs = {with_extension("cl_intel_exec_by_local_thread")},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const cl::CommandQueue queue = gpu.make_queue(CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL);
    const cl::Buffer buffer = gpu.buffer(step_input());
    cl::Kernel kernel = step_kernel(gpu);
    kernel.setArg(0, buffer);
    kernel.setArg(1, cl_uint{1});
    cl::Event launched;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, step_items, cl::NullRange, nullptr, &launched);
    const cl_int status = status_of_event(launched);
    queue.finish();
    expect_values("x", gpu.read<cl_uint>(buffer), stepped(step_input(), 1));
    expect(status == CL_COMPLETE, "CL_COMPLETE when the call returned", event_status_name(status));
  }
}

}  // namespace clq
