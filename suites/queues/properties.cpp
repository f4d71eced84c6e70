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
       .rule = "The queries return what the queue was created with.",
       .uses = {"clGetCommandQueueInfo"}},
      Cases<cl_command_queue_properties>{
          {"properties=0", 0},
          {"properties=OUT_OF_ORDER", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
          {"properties=PROFILING", CL_QUEUE_PROFILING_ENABLE},
          {"properties=OUT_OF_ORDER+PROFILING", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE}}) {
  CONTROL { gpu.queue.getInfo<CL_QUEUE_PROPERTIES>(); }
  TRIGGER {
    const auto claimed = gpu.info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES);
    cases.each([&](cl_command_queue_properties properties) {
      skip_unless(!(properties & ~claimed), "the device does not claim these properties");
      const cl::CommandQueue queue = gpu.make_queue(properties);
      expect_answer("CL_QUEUE_PROPERTIES", queue.getInfo<CL_QUEUE_PROPERTIES>(), properties);
      expect_truthful(queue.getInfo<CL_QUEUE_CONTEXT>()() == gpu.context(), "the queue's context", "another");
      expect_truthful(queue.getInfo<CL_QUEUE_DEVICE>()() == gpu.device(), "the queue's device", "another");
    });
  }
}

// Libraries use the answer to make a second queue like the first.
PROBE({.id = "queues.properties-array",
       .summary = "CL_QUEUE_PROPERTIES_ARRAY gives the list that the queue was made with",
       .spec = api_spec("CL_QUEUE_PROPERTIES_ARRAY"),
       .rule = "The list comes back unchanged, and is empty for a null list and for clCreateCommandQueue.",
       .uses = {"CL_QUEUE_PROPERTIES_ARRAY"},
       .needs = {with_opencl(3, 0)}}) {
  using List = std::vector<cl_queue_properties>;
  const List profiling{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  CONTROL { expect_success("clCreateCommandQueueWithProperties", code_of_creating(gpu, profiling)); }
  TRIGGER {
    const auto gives = [&](const cl::CommandQueue& queue, const List& expected) {
      List list(16);
      size_t bytes = 1;
      const cl_int code =
          clGetCommandQueueInfo(queue(), CL_QUEUE_PROPERTIES_ARRAY, list.size() * sizeof list[0], list.data(), &bytes);
      expect_success("clGetCommandQueueInfo", code);
      expect_answer("the size of the list", bytes, expected.size() * sizeof list[0]);
      for (size_t i = 0; i < expected.size(); ++i) expect_answer(text("entry ", i), list[i], expected[i]);
    };
    const auto made_with = [&](const cl_queue_properties* list) {
      return cl::CommandQueue(clCreateCommandQueueWithProperties(gpu.context(), gpu.device(), list, nullptr));
    };
    cases.check<"list=PROFILING">([&] { gives(made_with(profiling.data()), profiling); });
    // A driver that makes the list anew from the queue's bits cannot tell these from a null one.
    const List empty{0}, no_bits{CL_QUEUE_PROPERTIES, 0, 0};
    cases.check<"list=empty">([&] { gives(made_with(empty.data()), empty); });
    cases.check<"list=no-bits">([&] { gives(made_with(no_bits.data()), no_bits); });
    cases.check<"list=null">([&] { gives(made_with(nullptr), {}); });
    cases.check<"clCreateCommandQueue">([&] { gives(gpu.make_queue(CL_QUEUE_PROFILING_ENABLE), {}); });
  }
}

// Clover takes the property without having it, so a program that tries it to find out is misled.
PROBE({.id = "queues.unclaimed-out-of-order",
       .use = Use::invalid,
       .summary = "An out-of-order queue is refused by a device that does not claim them",
       .spec = api_spec("clCreateCommandQueue"),
       .rule = "A valid property that the device does not support is CL_INVALID_QUEUE_PROPERTIES.",
       .uses = {"CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"},
       .workaround = "Mask the properties with CL_DEVICE_QUEUE_PROPERTIES, and do not count on the error."}) {
  const cl_command_queue_properties wanted = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  const auto claimed = gpu.info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES);
  skip_unless(!(claimed & wanted), "the device claims out-of-order queues");
  CONTROL { expect_success("clCreateCommandQueue", code_of_creating(gpu, 0)); }
  TRIGGER { expect_code("clCreateCommandQueue", code_of_creating(gpu, wanted), {CL_INVALID_QUEUE_PROPERTIES}); }
  WORKAROUND { expect_answer("the properties", gpu.make_queue(wanted & claimed).getInfo<CL_QUEUE_PROPERTIES>(), 0); }
}

// A program that asks for another vendor's extension must be told that it did not get it.
PROBE({.id = "queues.unknown-queue-properties",
       .use = Use::invalid,
       .summary = "Unknown queue properties are refused",
       .spec = api_spec("clCreateCommandQueueWithProperties"),
       .rule = "Properties that are not valid, or that the device does not support, give an error.",
       .uses = {"clCreateCommandQueue", "clCreateCommandQueueWithProperties"}}) {
  CONTROL { expect_success("clCreateCommandQueue", code_of_creating(gpu, CL_QUEUE_PROFILING_ENABLE)); }
  TRIGGER {
    const cl_command_queue_properties unassigned_bit = 1 << 17;
    const std::vector<cl_int> errors{CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES};
    const auto refuses_list = [&](const std::vector<cl_queue_properties>& list) {
      with_opencl(2, 0)(gpu);
      expect_refused(gpu, errors, [&] { return code_of_creating(gpu, list); });
    };
    cases.check<"clCreateCommandQueue;bit=unknown">(
        [&] { expect_refused(gpu, errors, [&] { return code_of_creating(gpu, unassigned_bit); }); });
    cases.check<"clCreateCommandQueueWithProperties;bit=unknown">([&] {
      refuses_list({CL_QUEUE_PROPERTIES, unassigned_bit, 0});
    });
    cases.check<"clCreateCommandQueueWithProperties;name=unknown">([&] { refuses_list({CL_MEM_SIZE, 1, 0}); });
  }
}

// PoCL up to 6.0 ends the process when asked for one.
PROBE({.id = "queues.on-device-queue",
       .use = Use::invalid,
       .summary = "An on-device queue is made if the device claims them, and refused if not",
       .spec = api_spec("clCreateCommandQueueWithProperties"),
       .rule = "On-device queues are optional in OpenCL 3.0, and an unsupported property gives an error code.",
       .uses = {"CL_QUEUE_ON_DEVICE"},
       .needs = {with_opencl(2, 0)},
       .symptom = Symptom::crash,
       .workaround = "Ask for one only if CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES is not zero; else use a host queue."}) {
  const std::vector<cl_queue_properties> on_host{CL_QUEUE_PROPERTIES, 0, 0};
  const std::vector<cl_queue_properties> on_device{CL_QUEUE_PROPERTIES,
                                                   CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  const std::string call = "clCreateCommandQueueWithProperties";
  CONTROL { expect_success(call, code_of_creating(gpu, on_host)); }
  TRIGGER {
    cases.check<"claimed", Use::valid>([&] {
      skip_unless(claims_device_queues(gpu), "the device does not claim on-device queues");
      expect_success(call, code_of_creating(gpu, on_device));
    });
    cases.check<"unclaimed">([&] {
      skip_unless(!claims_device_queues(gpu), "the device claims on-device queues");
      expect_refused(gpu, {CL_INVALID_QUEUE_PROPERTIES, CL_INVALID_VALUE},
                     [&] { return code_of_creating(gpu, on_device); });
    });
  }
  WORKAROUND { expect_success(call, code_of_creating(gpu, claims_device_queues(gpu) ? on_device : on_host)); }
}

// Several drivers leave its slot in the dispatch table empty, so an OpenCL 1.0 program jumps to address 0.
PROBE({.id = "queues.set-queue-property",
       .summary = "clSetCommandQueueProperty turns profiling on, or gives an error",
       .spec = api_spec("clSetCommandQueueProperty"),
       .rule = "The call must work on OpenCL 1.0 devices. Later ones may refuse it, by returning an error.",
       .uses = {"clSetCommandQueueProperty"},
       .symptom = Symptom::crash,
       .workaround = "Create another queue with the properties that you want."}) {
  const auto expect_profiling = [&] {
    expect_answer("CL_QUEUE_PROPERTIES", gpu.queue.getInfo<CL_QUEUE_PROPERTIES>(), CL_QUEUE_PROFILING_ENABLE);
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
