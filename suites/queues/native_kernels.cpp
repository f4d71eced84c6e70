#include "probe.hpp"

namespace clq {

// Few programs use native kernels, so the claim is seldom put to the test. Early Rusticl crashes in the call.
PROBE({.id = "queues.native-kernel",
       .use = Use::invalid,
       .summary = "A native kernel runs on a buffer if the device claims them, and is refused if not",
       .spec = api_spec("clEnqueueNativeKernel"),
       .rule = "The function gets a copy of its arguments with buffers turned into pointers, or the call is "
               "CL_INVALID_OPERATION.",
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
  };
  CONTROL { adds_on_host(); }
  TRIGGER {
    Arguments arguments{buffer(), 2};
    const void* location = &arguments.data;
    const cl_int code = clEnqueueNativeKernel(gpu.queue(), add, &arguments, sizeof arguments, 1, &buffer(), &location,
                                              0, nullptr, nullptr);
    arguments.addend = 0;
    if (!(gpu.info<cl_device_exec_capabilities>(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL)) {
      return expect_code("clEnqueueNativeKernel", code, {CL_INVALID_OPERATION});
    }
    expect_success("clEnqueueNativeKernel", code);
  }
  WORKAROUND { adds_on_host(); }
  expect_values("the buffer", gpu.read<cl_int>(buffer), {42});
}

}  // namespace clq
