// Extensions that are listed, and then missing or wrong.
#include <algorithm>

#include "claims.hpp"

namespace faulty {

FAULT("extensions-listed-without-functions") {
  constexpr cl_device_info mutable_capabilities = 0x12B0;
  list_extensions(
      "cl_khr_semaphore cl_arm_shared_virtual_memory cl_ext_buffer_device_address "
      "cl_khr_command_buffer_mutable_dispatch cl_intel_device_partition_by_names cl_khr_pci_bus_info");
  answer_capabilities(mutable_capabilities, ~cl_bitfield{0});
}

FAULT("spirv-extensions-listed-without-translator") {
  plant("spirv-listed-without-translator");
  list_extensions("cl_khr_il_program cl_khr_expect_assume");
}

FAULT("queue-extension-ignores-properties") {
  list_extensions("cl_khr_create_command_queue");
  offer_function(
      "clCreateCommandQueueWithPropertiesKHR",
      +[](cl_context context, cl_device_id device, const cl_properties*, cl_int* code) {
        return real().clCreateCommandQueue(context, device, 0, code);
      });
}

FAULT("suggested-local-size-is-one") {
  list_extensions("cl_khr_suggested_local_work_size");
  offer_function(
      "clGetKernelSuggestedLocalWorkSizeKHR",
      +[](cl_command_queue, cl_kernel, cl_uint dimensions, const size_t*, const size_t*, size_t* sizes) {
        std::fill_n(sizes, dimensions, 1);
        return cl_int{CL_SUCCESS};
      });
}

FAULT("immutable-flag-ignored") {
  constexpr cl_mem_flags immutable = 1 << 6;
  list_extensions("cl_ext_immutable_memory_objects");
  edit_arguments<&Api::clCreateBuffer>([](auto&, cl_mem_flags& flags, auto&...) { flags &= ~immutable; });
}

// The launch is still under way when its status is asked.
FAULT("local-thread-flag-ignored") {
  list_extensions("cl_intel_exec_by_local_thread");
  edit_arguments<&Api::clCreateCommandQueue>([](auto&, auto&, cl_command_queue_properties& properties, auto&) {
    properties &= ~CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL;
  });
  edit_answer<&Api::clGetEventInfo, cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS, [](cl_int) { return CL_RUNNING; });
}

FAULT("assembler-options-ignored") {
  list_extensions("cl_nv_compiler_options");
  edit_options([](const std::string& options) { return replace_matches(options, R"(-cl-nv-\S+)", ""); });
}

FAULT("unrolling-drops-the-rest") {
  list_extensions("cl_nv_pragma_unroll");
  replace_in_source(R"(#pragma unroll (\d+)(\s+for \([^;]+; \w+ < [^;]+);)", "$2 / $1 * $1;");
}

FAULT("kernel-clock-stands-still") {
  constexpr cl_device_info clock_capabilities = 0x1076;
  list_extensions("cl_khr_kernel_clock");
  answer_capabilities(clock_capabilities, 1);
  prepend_to_source("#define clock_read_device() 7UL\n#define clock_read_hilo_device() ((uint2)(7, 0))");
}

FAULT("device-queues-claimed-but-refused") {
  list_features("__opencl_c_device_enqueue");
  refuse<&Api::clCreateCommandQueueWithProperties>(CL_INVALID_QUEUE_PROPERTIES);
}

FAULT("depth-format-listed-but-refused") {
  list_extensions("cl_khr_depth_images");
  wrap<&Api::clGetSupportedImageFormats>(
      [](auto& next, auto context, auto flags, auto type, cl_uint room, cl_image_format* formats, cl_uint* count) {
        const cl_int code = next(context, flags, type, room, formats, count);
        if (formats && room > 0) formats[0] = {CL_DEPTH, CL_FLOAT};
        return code;
      });
}

FAULT("2-101010-constant-is-that-of-floats") {
  list_features("__opencl_c_ext_image_unorm_int_2_101010");
  replace_in_source("CLK_UNORM_INT_2_101010_EXT", "CLK_FLOAT");
}

}  // namespace faulty
