// Kernels that enqueue kernels.
#include "commands.hpp"
#include "extensions.hpp"

namespace clq {

// Adaptive meshes and tree searches launch as much work as they find, with no trip to the host.
PROBE({.id = "queues.child-kernels",
       .summary = "A kernel can enqueue blocks, with each flag and range, with events, and three levels deep",
       .spec = c_spec("enqueuing-kernels"),
       .rule = "A child runs once what it waits for is done, and its parent is complete only when all children are.",
       .uses = {"__opencl_c_device_enqueue", "enqueue_kernel", "enqueue_marker", "get_default_queue", "ndrange_1D",
                "ndrange_2D", "ndrange_3D", "create_user_event", "set_user_event_status", "get_kernel_work_group_size"},
       .needs = {with_feature("__opencl_c_device_enqueue"), with_groups_of(4)},
       .builds_on = {"build.trivial-kernel"}},
      words({"no_wait", "wait_work_group", "wait_kernel", "captures", "local_arguments", "range_2d", "range_3d",
             "events", "nested"})) {
  cannot_be_recorded("it needs a queue on the device");
  TRIGGER {
    const Gpu own = in_new_context(gpu);
    const std::array<cl_queue_properties, 3> properties{
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        0};
    cl_int code = CL_SUCCESS;
    const cl::CommandQueue on_device(
        clCreateCommandQueueWithProperties(own.context(), own.device(), properties.data(), &code));
    expect_success("clCreateCommandQueueWithProperties", code);
    const cl::Program program = own.build(kernel_file("queues/child_kernels.cl"), modern_c_option(gpu));
    cases.each([&](const std::string& name) {
      const auto out = own.run(cl::Kernel(program, name.c_str()), std::vector<cl_int>(5), 1, 1);
      expect_accepted(out[0] == 0, "CLK_SUCCESS from each enqueue", text(out[0]));
      expect_values("out", out, {0, 10, 11, 12, 13});
    });
  }
}

}  // namespace clq
