// The atomic functions of OpenCL C 2.0 in each order and scope.
#include <map>

#include "extensions.hpp"
#include "probe.hpp"

namespace clq {
namespace {

struct MemoryOrder {
  std::string options;
  std::vector<std::string> features;
  size_t groups;
  cl_device_atomic_capabilities fences;
};

Cases<MemoryOrder> memory_orders() {
  const std::string paired =
      "-DACQUIRE=memory_order_acquire -DRELEASE=memory_order_release -DBOTH=memory_order_acq_rel";
  const std::string total = "-DACQUIRE=memory_order_seq_cst -DRELEASE=memory_order_seq_cst -DBOTH=memory_order_seq_cst";
  const std::string acq_rel = "__opencl_c_atomic_order_acq_rel", seq_cst = "__opencl_c_atomic_order_seq_cst";
  const std::string device = "__opencl_c_atomic_scope_device", all = "__opencl_c_atomic_scope_all_devices";
  return {{"order=acq_rel;scope=work_group",
           {paired + " -DSCOPE=memory_scope_work_group", {acq_rel}, 1, CL_DEVICE_ATOMIC_ORDER_ACQ_REL}},
          {"order=acq_rel;scope=device",
           {paired + " -DSCOPE=memory_scope_device", {acq_rel, device}, 8, CL_DEVICE_ATOMIC_SCOPE_DEVICE}},
          {"order=seq_cst;scope=all",
           {total + " -DSCOPE=memory_scope_all_svm_devices",
            {seq_cst, device, all},
            8,
            CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES}},
          {"defaults",
           {total + " -DSCOPE=memory_scope_device -DDEFAULTS",
            {seq_cst, device},
            8,
            CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_DEVICE}}};
}

// Fences have claims of their own.
void with_fences_for(const Gpu& gpu, const MemoryOrder& order) {
  if (gpu.version() < Version{3, 0}) return;
  const auto claims = gpu.info<cl_device_atomic_capabilities>(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES);
  skip_unless((claims & order.fences) == order.fences, "the device does not claim fences of that order and scope");
}

}  // namespace

// A reduction in one launch rests on these: the last work-item to arrive adds up what all the others have stored.
PROBE({.id = "simulation.atomics-by-order-and-scope",
       .summary = "Atomic loads, stores, swaps, flags and fences work in each order and scope that the device claims",
       .spec = c_spec("operations-on-atomic-types"),
       .rule = "What a work-item stored before a release is seen by one that acquires it, within the scope.",
       .uses = {"__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst", "__opencl_c_atomic_scope_device",
                "__opencl_c_atomic_scope_all_devices", "atomic_init", "atomic_load", "atomic_store", "atomic_exchange",
                "atomic_compare_exchange_strong", "atomic_compare_exchange_weak", "atomic_flag_test_and_set",
                "atomic_flag_clear", "atomic_work_item_fence"},
       .needs = {with_feature("__opencl_c_atomic_order_acq_rel")},
       .builds_on = {"simulation.atomics-with-explicit-order"}},
      combined(memory_orders(),
               words({"last_adds_up", "fenced", "stored_and_loaded", "strong_swaps", "weak_swaps", "flags"}))) {
  TRIGGER {
    std::map<std::string, cl::Program> programs;
    cases.each([&](const MemoryOrder& order, const std::string& name) {
      for (const std::string& feature : order.features) with_feature(feature)(gpu);
      if (name == "fenced") with_fences_for(gpu, order);
      cl::Program& program = programs[order.options];
      if (!program()) {
        program = gpu.build(kernel_file("simulation/memory_model.cl"), modern_c_option(gpu) + " " + order.options);
      }
      const cl::Kernel kernel(program, name.c_str());
      const size_t group = std::min<size_t>(16, gpu.group_limit(kernel)), items = group * order.groups;
      const auto sum =
          gpu.run<cl_int>(kernel, {0}, items, group, gpu.buffer<cl_int>({0}), gpu.buffer(std::vector<cl_int>(items)));
      expect_values("the sum of the work-items' numbers", sum, {cl_int(items * (items + 1) / 2)});
    });
  }
}

}  // namespace clq
