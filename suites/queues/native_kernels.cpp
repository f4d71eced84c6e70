#include "probe.hpp"

namespace clq {

// Few programs use native kernels, so the claim is seldom put to the test. Early Rusticl crashes in the call.
PROBE({.id = "queues.native-kernel",
       .use = Use::invalid,
       .summary = "A native kernel runs on a buffer if the device claims them, and is refused if not",
       .spec = api_spec("clEnqueueNativeKernel"),
       .rule = "The function gets a copy of its arguments with buffers turned into pointers, or the call is "
               "CL_INVALID_OPERATION.",
       .uses = {"clEnqueueNativeKernel"},
       .symptom = Symptom::crash,
       .workaround = "Map the buffer, and call the function on the host."}) {
  struct Arguments {
    void* data;
    cl_int addend;
  };
  const auto add = [](void* block) {
    const Arguments& given = *static_cast<Arguments*>(block);
    *static_cast<cl_int*>(given.data) += given.addend;
  };
  const cl::Buffer buffer = gpu.buffer<cl_int>({40});
  const auto adds_on_host = [&] {
    Arguments arguments{gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, sizeof(cl_int)), 2};
    add(&arguments);
    gpu.queue.enqueueUnmapMemObject(buffer, arguments.data);
    expect_values("the buffer", gpu.read<cl_int>(buffer), {42});
  };
  CONTROL { adds_on_host(); }
  TRIGGER {
    const bool claimed =
        gpu.info<cl_device_exec_capabilities>(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL;
    Arguments arguments{buffer(), 2};
    const void* location = &arguments.data;
    const auto enqueue = [&] {
      return clEnqueueNativeKernel(gpu.queue(), add, &arguments, sizeof arguments, 1, &buffer(), &location, 0, nullptr,
                                   nullptr);
    };
    cases.check<"claimed", Use::valid>([&] {
      skip_unless(claimed, "the device does not claim native kernels");
      expect_success("clEnqueueNativeKernel", enqueue());
      arguments.addend = 0;
      expect_values("the buffer", gpu.read<cl_int>(buffer), {42});
    });
    cases.check<"unclaimed">([&] {
      skip_unless(!claimed, "the device claims native kernels");
      expect_refused(gpu, {CL_INVALID_OPERATION}, enqueue);
    });
  }
  WORKAROUND { adds_on_host(); }
}

}  // namespace clq
