// The queries that extensions add. Their numbers are spelled out, since older headers lack many of the names.
#pragma once

#include "query_tables.hpp"

namespace clq {

enum class Asked { device, gpu_device, platform };

struct ExtensionQuery {
  std::string extension;
  InfoQuery query;
  Asked asked = Asked::device;
};

inline Cases<ExtensionQuery> extension_queries() {
  constexpr AnswerType uints_answer{AnswerShape::list, sizeof(cl_uint)};
  constexpr AnswerType sixteen_bytes{AnswerShape::value, 16};
  Cases<ExtensionQuery> cases;
  const auto add = [&](const std::string& extension, const Cases<InfoQuery>& queries, Asked asked = Asked::device) {
    for (const auto& one : queries) cases.push_back({one.id, {extension, one.param, asked}});
  };
  add("cl_khr_icd", {{"CL_PLATFORM_ICD_SUFFIX_KHR", {0x0920, text_answer}}}, Asked::platform);
  add("cl_khr_fp16", {{"CL_DEVICE_HALF_FP_CONFIG", {0x1033, ulong_answer}}});
  add("cl_khr_fp64", {{"CL_DEVICE_DOUBLE_FP_CONFIG", {0x1032, ulong_answer}}});
  add("cl_khr_spir", {{"CL_DEVICE_SPIR_VERSIONS", {0x40E0, text_answer}}});
  add("cl_khr_il_program", {{"CL_DEVICE_IL_VERSION_KHR", {0x105B, text_answer}}});
  add("cl_khr_image2d_from_buffer", {{"CL_DEVICE_IMAGE_PITCH_ALIGNMENT_KHR", {0x104A, uint_answer}},
                                     {"CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT_KHR", {0x104B, uint_answer}}});
  add("cl_khr_extended_versioning", {{"CL_DEVICE_NUMERIC_VERSION_KHR", {0x105E, uint_answer}},
                                     {"CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR", {0x105F, uint_answer}},
                                     {"CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR", {0x1060, names_answer}},
                                     {"CL_DEVICE_ILS_WITH_VERSION_KHR", {0x1061, names_answer}},
                                     {"CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR", {0x1062, names_answer}}});
  add("cl_khr_device_uuid", {{"CL_DEVICE_UUID_KHR", {0x106A, sixteen_bytes}},
                             {"CL_DRIVER_UUID_KHR", {0x106B, sixteen_bytes}},
                             {"CL_DEVICE_LUID_VALID_KHR", {0x106C, flag_answer}},
                             {"CL_DEVICE_LUID_KHR", {0x106D, ulong_answer}},
                             {"CL_DEVICE_NODE_MASK_KHR", {0x106E, uint_answer}}});
  add("cl_khr_pci_bus_info", {{"CL_DEVICE_PCI_BUS_INFO_KHR", {0x410F, sixteen_bytes}}});
  add("cl_khr_integer_dot_product", {{"CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR", {0x1073, ulong_answer}}});
  add("cl_khr_kernel_clock", {{"CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR", {0x1076, ulong_answer}}});
  add("cl_khr_spirv_queries", {{"CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR", {0x12B9, sizes_answer}},
                               {"CL_DEVICE_SPIRV_EXTENSIONS_KHR", {0x12BA, sizes_answer}},
                               {"CL_DEVICE_SPIRV_CAPABILITIES_KHR", {0x12BB, uints_answer}}});
  add("cl_khr_command_buffer", {{"CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR", {0x12A9, ulong_answer}},
                                {"CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR", {0x12AA, ulong_answer}}});
  add("cl_khr_command_buffer_mutable_dispatch",
      {{"CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR", {0x12B0, ulong_answer}}});
  add("cl_khr_command_buffer_multi_device", {{"CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR", {0x12AB, uint_answer}},
                                             {"CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR", {0x12AC, sizes_answer}}});
  add("cl_khr_semaphore", {{"CL_DEVICE_SEMAPHORE_TYPES_KHR", {0x204C, uints_answer}}});
  add("cl_khr_semaphore", {{"CL_PLATFORM_SEMAPHORE_TYPES_KHR", {0x2036, uints_answer}}}, Asked::platform);
  add("cl_khr_external_semaphore", {{"CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", {0x204D, uints_answer}},
                                    {"CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", {0x204E, uints_answer}}});
  add("cl_khr_external_memory", {{"CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", {0x204F, uints_answer}}});
  add("cl_ext_float_atomics", {{"CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT", {0x4231, ulong_answer}},
                               {"CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT", {0x4232, ulong_answer}},
                               {"CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT", {0x4233, ulong_answer}}});
  add("cl_arm_shared_virtual_memory", {{"CL_DEVICE_SVM_CAPABILITIES_ARM", {0x40B6, ulong_answer}}});
  add("cl_intel_required_subgroup_size", {{"CL_DEVICE_SUB_GROUP_SIZES_INTEL", {0x4108, sizes_answer}}});
  add("cl_intel_unified_shared_memory",
      {{"CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL", {0x4190, ulong_answer}},
       {"CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL", {0x4191, ulong_answer}},
       {"CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", {0x4192, ulong_answer}},
       {"CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", {0x4193, ulong_answer}},
       {"CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL", {0x4194, ulong_answer}}});
  add("cl_intel_device_attribute_query",
      {{"CL_DEVICE_IP_VERSION_INTEL", {0x4250, uint_answer}},
       {"CL_DEVICE_ID_INTEL", {0x4251, uint_answer}},
       {"CL_DEVICE_NUM_SLICES_INTEL", {0x4252, uint_answer}},
       {"CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL", {0x4253, uint_answer}},
       {"CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL", {0x4254, uint_answer}},
       {"CL_DEVICE_NUM_THREADS_PER_EU_INTEL", {0x4255, uint_answer}},
       {"CL_DEVICE_FEATURE_CAPABILITIES_INTEL", {0x4256, ulong_answer}}},
      Asked::gpu_device);
  add("cl_nv_device_attribute_query", {{"CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", {0x4000, uint_answer}},
                                       {"CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", {0x4001, uint_answer}},
                                       {"CL_DEVICE_REGISTERS_PER_BLOCK_NV", {0x4002, uint_answer}},
                                       {"CL_DEVICE_WARP_SIZE_NV", {0x4003, uint_answer}},
                                       {"CL_DEVICE_GPU_OVERLAP_NV", {0x4004, flag_answer}},
                                       {"CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV", {0x4005, flag_answer}},
                                       {"CL_DEVICE_INTEGRATED_MEMORY_NV", {0x4006, flag_answer}}});
  return cases;
}

// Those that consist of queries. Of the others, a query alone does not count as covering them.
inline std::vector<std::string> extensions_of_queries() {
  return {
      "cl_khr_icd",           "cl_khr_extended_versioning",      "cl_khr_device_uuid",          "cl_khr_pci_bus_info",
      "cl_khr_spirv_queries", "cl_intel_device_attribute_query", "cl_nv_device_attribute_query"};
}

}  // namespace clq
