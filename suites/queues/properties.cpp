// The properties with which a queue is made.
#include "probe.hpp"

namespace clq {
namespace {

cl_int code_of_creating(const Gpu& gpu, cl_command_queue_properties properties) {
  cl_int code = CL_SUCCESS;
  const cl::CommandQueue queue(clCreateCommandQueue(gpu.context(), gpu.device(), properties, &code));
  return code;
}

cl_int code_of_creating(const Gpu& gpu, const std::vector<cl_queue_properties>& list) {
  cl_int code = CL_SUCCESS;
  const cl::CommandQueue queue(clCreateCommandQueueWithProperties(gpu.context(), gpu.device(), list.data(), &code));
  return code;
}

bool claims_device_queues(const Gpu& gpu) {
  return gpu.info<cl_command_queue_properties>(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES) != 0;
}

}  // namespace

// Libraries that are handed a queue learn everything else from it.
PROBE({.id = "queues.queue-queries",
       .summary = "A queue can be made with each claimed property, and gives back its properties, context and device",
       .spec = api_spec("clGetCommandQueueInfo"),
       .rule = "The queries return what the queue was created with."}) {
  CONTROL { gpu.queue.getInfo<CL_QUEUE_PROPERTIES>(); }
  TRIGGER {
    Cases cases;
    const auto claimed = gpu.info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES);
    for (cl_command_queue_properties properties = 0; properties < 4; ++properties) {
      if (properties & ~claimed) continue;
      cases.check(text("properties ", properties), [&] {
        const cl::CommandQueue queue = gpu.make_queue(properties);
        expect_equal("CL_QUEUE_PROPERTIES", queue.getInfo<CL_QUEUE_PROPERTIES>(), properties);
        expect(queue.getInfo<CL_QUEUE_CONTEXT>()() == gpu.context(), "the queue's context", "another");
        expect(queue.getInfo<CL_QUEUE_DEVICE>()() == gpu.device(), "the queue's device", "another");
      });
    }
    cases.expect_all_held();
  }
}

// Libraries use the answer to make a second queue like the first.
PROBE({.id = "queues.properties-array",
       .summary = "CL_QUEUE_PROPERTIES_ARRAY gives the list that the queue was made with",
       .spec = api_spec("CL_QUEUE_PROPERTIES_ARRAY"),
       .rule = "The list comes back unchanged, and is empty for a null list and for clCreateCommandQueue.",
       .needs = {with_opencl(3, 0)}}) {
  using List = std::vector<cl_queue_properties>;
  const List profiling{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  CONTROL { expect_success("clCreateCommandQueueWithProperties", code_of_creating(gpu, profiling)); }
  TRIGGER {
    Cases cases;
    const auto gives = [&](const std::string& name, const cl::CommandQueue& queue, const List& expected) {
      cases.check(name, [&] {
        List list(16);
        size_t bytes = 1;
        const cl_int code =
            clGetCommandQueueInfo(queue(), CL_QUEUE_PROPERTIES_ARRAY, 16 * sizeof list[0], list.data(), &bytes);
        expect_success("clGetCommandQueueInfo", code);
        list.resize(bytes / sizeof list[0]);
        expect_values("the list", list, expected);
      });
    };
    const auto made_with = [&](const cl_queue_properties* list) {
      return cl::CommandQueue(clCreateCommandQueueWithProperties(gpu.context(), gpu.device(), list, nullptr));
    };
    gives("a list", made_with(profiling.data()), profiling);
    gives("a null list", made_with(nullptr), {});
    gives("clCreateCommandQueue", gpu.make_queue(CL_QUEUE_PROFILING_ENABLE), {});
    cases.expect_all_held();
  }
}

// Clover takes the property without having it, so a program that tries it to find out is misled.
PROBE({.id = "queues.unclaimed-out-of-order",
       .use = Use::invalid,
       .summary = "An out-of-order queue is refused by a device that does not claim them",
       .spec = api_spec("clCreateCommandQueue"),
       .rule = "A valid property that the device does not support is CL_INVALID_QUEUE_PROPERTIES.",
       .workaround = "Mask the properties with CL_DEVICE_QUEUE_PROPERTIES, and do not count on the error."}) {
  const cl_command_queue_properties wanted = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  const auto claimed = gpu.info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES);
  skip_unless(!(claimed & wanted), "the device claims out-of-order queues");
  CONTROL { expect_success("clCreateCommandQueue", code_of_creating(gpu, 0)); }
  TRIGGER { expect_code("clCreateCommandQueue", code_of_creating(gpu, wanted), {CL_INVALID_QUEUE_PROPERTIES}); }
  WORKAROUND { expect_equal("the properties", gpu.make_queue(wanted & claimed).getInfo<CL_QUEUE_PROPERTIES>(), 0); }
}

// A program that asks for another vendor's extension must be told that it did not get it.
PROBE({.id = "queues.unknown-queue-properties",
       .use = Use::invalid,
       .summary = "Unknown queue properties are refused",
       .spec = api_spec("clCreateCommandQueueWithProperties"),
       .rule = "Properties that are not valid, or that the device does not support, give an error."}) {
  CONTROL { expect_success("clCreateCommandQueue", code_of_creating(gpu, CL_QUEUE_PROFILING_ENABLE)); }
  TRIGGER {
    Cases cases;
    const cl_command_queue_properties unassigned_bit = 1 << 17;
    const std::vector<cl_int> errors{CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES};
    const auto refuses = [&](const std::string& name, const std::vector<cl_queue_properties>& list) {
      cases.check(name,
                  [&] { expect_code("clCreateCommandQueueWithProperties", code_of_creating(gpu, list), errors); });
    };
    cases.check("an unknown bit",
                [&] { expect_code("clCreateCommandQueue", code_of_creating(gpu, unassigned_bit), errors); });
    if (gpu.version() >= Version{2, 0}) {
      refuses("an unknown bit in a list", {CL_QUEUE_PROPERTIES, unassigned_bit, 0});
      refuses("an unknown name", {CL_MEM_SIZE, 1, 0});
    }
    cases.expect_all_held();
  }
}

// PoCL up to 6.0 ends the process when asked for one.
PROBE({.id = "queues.on-device-queue",
       .use = Use::invalid,
       .summary = "An on-device queue is made if the device claims them, and refused if not",
       .spec = api_spec("clCreateCommandQueueWithProperties"),
       .rule = "On-device queues are optional in OpenCL 3.0, and an unsupported property gives an error code.",
       .needs = {with_opencl(2, 0)},
       .symptom = Symptom::crash,
       .workaround = "Ask for one only if CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES is not zero; else use a host queue."}) {
  const std::vector<cl_queue_properties> on_host{CL_QUEUE_PROPERTIES, 0, 0};
  const std::vector<cl_queue_properties> on_device{CL_QUEUE_PROPERTIES,
                                                   CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  const std::string call = "clCreateCommandQueueWithProperties";
  CONTROL { expect_success(call, code_of_creating(gpu, on_host)); }
  TRIGGER {
    if (claims_device_queues(gpu)) return expect_success(call, code_of_creating(gpu, on_device));
    expect_code(call, code_of_creating(gpu, on_device), {CL_INVALID_QUEUE_PROPERTIES, CL_INVALID_VALUE});
  }
  WORKAROUND { expect_success(call, code_of_creating(gpu, claims_device_queues(gpu) ? on_device : on_host)); }
}

// Several drivers leave its slot in the dispatch table empty, so an OpenCL 1.0 program jumps to address 0.
PROBE({.id = "queues.set-queue-property",
       .summary = "clSetCommandQueueProperty turns profiling on, or gives an error",
       .spec = api_spec("clSetCommandQueueProperty"),
       .rule = "The call must work on OpenCL 1.0 devices. Later ones may refuse it, by returning an error.",
       .symptom = Symptom::crash,
       .workaround = "Create another queue with the properties that you want."}) {
  const auto expect_profiling = [&] {
    expect_equal("CL_QUEUE_PROPERTIES", gpu.queue.getInfo<CL_QUEUE_PROPERTIES>(), CL_QUEUE_PROFILING_ENABLE);
  };
  CONTROL { gpu.queue.getInfo<CL_QUEUE_PROPERTIES>(); }
  TRIGGER {
    const cl_int code = clSetCommandQueueProperty(gpu.queue(), CL_QUEUE_PROFILING_ENABLE, CL_TRUE, nullptr);
    if (gpu.version() == Version{1, 0}) expect_success("clSetCommandQueueProperty", code);
    if (code == CL_SUCCESS) expect_profiling();
  }
  WORKAROUND {
    gpu.queue = gpu.make_queue(CL_QUEUE_PROFILING_ENABLE);
    expect_profiling();
  }
}

}  // namespace clq
