// What the host's OpenCL headers defined when the suite was built. These probes never call the driver.
#include <map>

#include "probe.hpp"

namespace clq {
namespace {

enum class Headers { alone, with_compatibility_header };

// A version's constants after the preprocessor: one that the headers define has become its value, and one that they
// lack is still its name.
std::string expanded_constants(Version version, Headers headers) {
  // clang-format off
#define CLQ_SINCE_1_0 CL_SUCCESS CL_INVALID_BUFFER_SIZE CL_DEVICE_MAX_WORK_GROUP_SIZE CL_MEM_READ_WRITE CL_RGBA
#define CLQ_SINCE_1_1 \
  CL_MISALIGNED_SUB_BUFFER_OFFSET CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST CL_INVALID_PROPERTY \
  CL_DEVICE_HOST_UNIFIED_MEMORY CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR \
  CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT CL_DEVICE_NATIVE_VECTOR_WIDTH_INT CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG \
  CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF \
  CL_FP_SOFT_FLOAT CL_CONTEXT_NUM_DEVICES CL_Rx CL_RGx CL_RGBx CL_MEM_ASSOCIATED_MEMOBJECT CL_MEM_OFFSET \
  CL_ADDRESS_MIRRORED_REPEAT CL_EVENT_CONTEXT CL_COMMAND_READ_BUFFER_RECT CL_COMMAND_WRITE_BUFFER_RECT \
  CL_COMMAND_COPY_BUFFER_RECT CL_COMMAND_USER CL_BUFFER_CREATE_TYPE_REGION CL_DEVICE_OPENCL_C_VERSION
#define CLQ_SINCE_1_2 \
  CL_COMPILE_PROGRAM_FAILURE CL_LINKER_NOT_AVAILABLE CL_LINK_PROGRAM_FAILURE CL_DEVICE_PARTITION_FAILED \
  CL_KERNEL_ARG_INFO_NOT_AVAILABLE CL_INVALID_IMAGE_DESCRIPTOR CL_INVALID_COMPILER_OPTIONS CL_INVALID_LINKER_OPTIONS \
  CL_INVALID_DEVICE_PARTITION_COUNT CL_COMMAND_BARRIER CL_COMMAND_MIGRATE_MEM_OBJECTS CL_COMMAND_FILL_BUFFER \
  CL_COMMAND_FILL_IMAGE CL_BLOCKING CL_NON_BLOCKING CL_DEVICE_TYPE_CUSTOM CL_DEVICE_DOUBLE_FP_CONFIG \
  CL_DEVICE_LINKER_AVAILABLE CL_DEVICE_BUILT_IN_KERNELS CL_DEVICE_IMAGE_MAX_BUFFER_SIZE CL_DEVICE_IMAGE_MAX_ARRAY_SIZE \
  CL_DEVICE_PARENT_DEVICE CL_DEVICE_PARTITION_MAX_SUB_DEVICES CL_DEVICE_PARTITION_PROPERTIES \
  CL_DEVICE_PARTITION_AFFINITY_DOMAIN CL_DEVICE_PARTITION_TYPE CL_DEVICE_REFERENCE_COUNT \
  CL_DEVICE_PREFERRED_INTEROP_USER_SYNC CL_DEVICE_PRINTF_BUFFER_SIZE CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT \
  CL_CONTEXT_INTEROP_USER_SYNC CL_DEVICE_PARTITION_EQUALLY CL_DEVICE_PARTITION_BY_COUNTS \
  CL_DEVICE_PARTITION_BY_COUNTS_LIST_END CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN CL_DEVICE_AFFINITY_DOMAIN_NUMA \
  CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE \
  CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE CL_MEM_HOST_WRITE_ONLY \
  CL_MEM_HOST_READ_ONLY CL_MEM_HOST_NO_ACCESS CL_MIGRATE_MEM_OBJECT_HOST CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED \
  CL_MEM_OBJECT_IMAGE2D_ARRAY CL_MEM_OBJECT_IMAGE1D CL_MEM_OBJECT_IMAGE1D_ARRAY CL_MEM_OBJECT_IMAGE1D_BUFFER \
  CL_IMAGE_ARRAY_SIZE CL_IMAGE_NUM_MIP_LEVELS CL_IMAGE_NUM_SAMPLES CL_MAP_WRITE_INVALIDATE_REGION \
  CL_PROGRAM_NUM_KERNELS CL_PROGRAM_KERNEL_NAMES CL_PROGRAM_BINARY_TYPE CL_PROGRAM_BINARY_TYPE_NONE \
  CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT CL_PROGRAM_BINARY_TYPE_LIBRARY CL_PROGRAM_BINARY_TYPE_EXECUTABLE \
  CL_KERNEL_ATTRIBUTES CL_KERNEL_ARG_ADDRESS_QUALIFIER CL_KERNEL_ARG_ACCESS_QUALIFIER CL_KERNEL_ARG_TYPE_NAME \
  CL_KERNEL_ARG_TYPE_QUALIFIER CL_KERNEL_ARG_NAME CL_KERNEL_ARG_ADDRESS_GLOBAL CL_KERNEL_ARG_ADDRESS_LOCAL \
  CL_KERNEL_ARG_ADDRESS_CONSTANT CL_KERNEL_ARG_ADDRESS_PRIVATE CL_KERNEL_ARG_ACCESS_READ_ONLY \
  CL_KERNEL_ARG_ACCESS_WRITE_ONLY CL_KERNEL_ARG_ACCESS_READ_WRITE CL_KERNEL_ARG_ACCESS_NONE CL_KERNEL_ARG_TYPE_NONE \
  CL_KERNEL_ARG_TYPE_CONST CL_KERNEL_ARG_TYPE_RESTRICT CL_KERNEL_ARG_TYPE_VOLATILE CL_KERNEL_GLOBAL_WORK_SIZE \
  CL_IMAGE_BUFFER
#define CLQ_SINCE_2_0 \
  CL_INVALID_PIPE_SIZE CL_INVALID_DEVICE_QUEUE CL_DEVICE_QUEUE_ON_HOST_PROPERTIES CL_DEVICE_IMAGE_PITCH_ALIGNMENT \
  CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE \
  CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE \
  CL_DEVICE_MAX_ON_DEVICE_QUEUES CL_DEVICE_MAX_ON_DEVICE_EVENTS CL_DEVICE_SVM_CAPABILITIES \
  CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE CL_DEVICE_MAX_PIPE_ARGS CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS \
  CL_DEVICE_PIPE_MAX_PACKET_SIZE CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT \
  CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT CL_QUEUE_ON_DEVICE \
  CL_QUEUE_ON_DEVICE_DEFAULT CL_DEVICE_SVM_COARSE_GRAIN_BUFFER CL_DEVICE_SVM_FINE_GRAIN_BUFFER \
  CL_DEVICE_SVM_FINE_GRAIN_SYSTEM CL_DEVICE_SVM_ATOMICS CL_QUEUE_SIZE CL_MEM_SVM_FINE_GRAIN_BUFFER CL_MEM_SVM_ATOMICS \
  CL_MEM_KERNEL_READ_AND_WRITE CL_DEPTH CL_sRGB CL_sRGBx CL_sRGBA CL_sBGRA CL_ABGR CL_MEM_OBJECT_PIPE \
  CL_MEM_USES_SVM_POINTER CL_PIPE_PACKET_SIZE CL_PIPE_MAX_PACKETS CL_SAMPLER_MIP_FILTER_MODE CL_SAMPLER_LOD_MIN \
  CL_SAMPLER_LOD_MAX CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE CL_KERNEL_ARG_TYPE_PIPE CL_KERNEL_EXEC_INFO_SVM_PTRS \
  CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM CL_COMMAND_SVM_FREE CL_COMMAND_SVM_MEMCPY CL_COMMAND_SVM_MEMFILL \
  CL_COMMAND_SVM_MAP CL_COMMAND_SVM_UNMAP CL_PROFILING_COMMAND_COMPLETE
#define CLQ_SINCE_2_1 \
  CL_PLATFORM_HOST_TIMER_RESOLUTION CL_DEVICE_IL_VERSION CL_DEVICE_MAX_NUM_SUB_GROUPS \
  CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS CL_QUEUE_DEVICE_DEFAULT CL_UNORM_INT_101010_2 CL_PROGRAM_IL \
  CL_KERNEL_MAX_NUM_SUB_GROUPS CL_KERNEL_COMPILE_NUM_SUB_GROUPS CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE \
  CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT
#define CLQ_SINCE_2_2 \
  CL_INVALID_SPEC_ID CL_MAX_SIZE_RESTRICTION_EXCEEDED CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT \
  CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT
#define CLQ_SINCE_3_0 \
  CL_DEVICE_ATOMIC_ORDER_RELAXED CL_DEVICE_ATOMIC_ORDER_ACQ_REL CL_DEVICE_ATOMIC_ORDER_SEQ_CST \
  CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP CL_DEVICE_ATOMIC_SCOPE_DEVICE \
  CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES CL_DEVICE_QUEUE_SUPPORTED CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT \
  CL_PLATFORM_NUMERIC_VERSION CL_PLATFORM_EXTENSIONS_WITH_VERSION CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES \
  CL_DEVICE_ATOMIC_FENCE_CAPABILITIES CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT CL_DEVICE_OPENCL_C_ALL_VERSIONS \
  CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT \
  CL_DEVICE_OPENCL_C_FEATURES CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES CL_DEVICE_PIPE_SUPPORT CL_DEVICE_NUMERIC_VERSION \
  CL_DEVICE_EXTENSIONS_WITH_VERSION CL_DEVICE_ILS_WITH_VERSION CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION \
  CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED CL_PIPE_PROPERTIES \
  CL_SAMPLER_PROPERTIES CL_QUEUE_PROPERTIES_ARRAY CL_MEM_PROPERTIES CL_COMMAND_SVM_MIGRATE_MEM \
  CL_NAME_VERSION_MAX_NAME_SIZE
#define CLQ_QUOTE(words) #words
#define CLQ_EXPAND(words) CLQ_QUOTE(words)
#define CLQ_ROW(major, minor) {{major, minor}, CLQ_EXPAND(CLQ_SINCE_##major##_##minor)}
#define CLQ_ROWS CLQ_ROW(1, 0), CLQ_ROW(1, 1), CLQ_ROW(1, 2), CLQ_ROW(2, 0), CLQ_ROW(2, 1), CLQ_ROW(2, 2), CLQ_ROW(3, 0)
  // clang-format on
  const std::map<Version, const char*> alone{CLQ_ROWS};
#include "compat/clquirks_cl_compat.h"
  const std::map<Version, const char*> supplied{CLQ_ROWS};
  return (headers == Headers::alone ? alone : supplied).at(version);
}

void expect_host_constants(Version version, Headers headers) {
  std::istringstream expanded(expanded_constants(version, headers));
  std::string missing;
  for (std::string word; expanded >> word;) {
    if (word.starts_with("CL_")) missing += " " + word;
  }
  expect_accepted(missing.empty(),
                  text("the constants of OpenCL ", version.major, ".", version.minor, " in the host's headers"),
                  "that the headers, and not the driver, lack" + missing);
}

}  // namespace

// Mac OS X 10.6 had the headers of OpenCL 1.0. ViennaCL did not compile there for want of CL_INVALID_PROPERTY, nor
// Ready for want of CL_DEVICE_HOST_UNIFIED_MEMORY and the native vector widths.
PROBE({.id = "build.host-headers-1-1",
       .kind = Kind::portability,
       .summary = "The headers that this suite was built with define the constants of OpenCL 1.1",
       .spec = api_spec("changes_to_opencl"),
       .rule = "Headers may be older than the driver. A finding is about the headers, and not about the driver.",
       .uses = {"CL_INVALID_PROPERTY", "CL_DEVICE_HOST_UNIFIED_MEMORY", "CL_DEVICE_OPENCL_C_VERSION"},
       .reports = {"viennacl-support list, \"my recent viennacl troubles\", 2010",
                   "Ready project list, \"work group size errors\", 2012"},
       .workaround = "Include clquirks_cl_compat.h."}) {
  CONTROL { expect_host_constants({1, 0}, Headers::alone); }
  TRIGGER { expect_host_constants({1, 1}, Headers::alone); }
  WORKAROUND { expect_host_constants({1, 1}, Headers::with_compatibility_header); }
}

// Code that names every error, or dumps every device query, stops compiling at the linker's codes and the partitions.
PROBE({.id = "build.host-headers-1-2",
       .kind = Kind::portability,
       .summary = "The headers that this suite was built with define the constants of OpenCL 1.2",
       .spec = api_spec("changes_to_opencl"),
       .rule = "Headers may be older than the driver. A finding is about the headers, and not about the driver.",
       .uses = {"CL_LINK_PROGRAM_FAILURE", "CL_DEVICE_PARTITION_PROPERTIES"},
       .workaround = "Include clquirks_cl_compat.h."}) {
  CONTROL { expect_host_constants({1, 0}, Headers::alone); }
  TRIGGER { expect_host_constants({1, 2}, Headers::alone); }
  WORKAROUND { expect_host_constants({1, 2}, Headers::with_compatibility_header); }
}

// Headers that stop at 1.2 lack the names that a program needs to ask whether a device has shared virtual memory.
PROBE({.id = "build.host-headers-2-0",
       .kind = Kind::portability,
       .summary = "The headers that this suite was built with define the constants of OpenCL 2.0",
       .spec = api_spec("changes_to_opencl"),
       .rule = "Headers may be older than the driver. A finding is about the headers, and not about the driver.",
       .uses = {"CL_DEVICE_SVM_CAPABILITIES", "CL_INVALID_PIPE_SIZE"},
       .workaround = "Include clquirks_cl_compat.h."}) {
  CONTROL { expect_host_constants({1, 0}, Headers::alone); }
  TRIGGER { expect_host_constants({2, 0}, Headers::alone); }
  WORKAROUND { expect_host_constants({2, 0}, Headers::with_compatibility_header); }
}

// Without these a program cannot ask a device whether it takes SPIR-V, or how many sub-groups it has.
PROBE({.id = "build.host-headers-2-1",
       .kind = Kind::portability,
       .summary = "The headers that this suite was built with define the constants of OpenCL 2.1",
       .spec = api_spec("changes_to_opencl"),
       .rule = "Headers may be older than the driver. A finding is about the headers, and not about the driver.",
       .uses = {"CL_DEVICE_IL_VERSION", "CL_DEVICE_MAX_NUM_SUB_GROUPS"},
       .workaround = "Include clquirks_cl_compat.h."}) {
  CONTROL { expect_host_constants({1, 0}, Headers::alone); }
  TRIGGER { expect_host_constants({2, 1}, Headers::alone); }
  WORKAROUND { expect_host_constants({2, 1}, Headers::with_compatibility_header); }
}

// Few drivers ever claimed 2.2, but its two error codes are in every full table of error names.
PROBE({.id = "build.host-headers-2-2",
       .kind = Kind::portability,
       .summary = "The headers that this suite was built with define the constants of OpenCL 2.2",
       .spec = api_spec("changes_to_opencl"),
       .rule = "Headers may be older than the driver. A finding is about the headers, and not about the driver.",
       .uses = {"CL_INVALID_SPEC_ID", "CL_MAX_SIZE_RESTRICTION_EXCEEDED"},
       .workaround = "Include clquirks_cl_compat.h."}) {
  CONTROL { expect_host_constants({1, 0}, Headers::alone); }
  TRIGGER { expect_host_constants({2, 2}, Headers::alone); }
  WORKAROUND { expect_host_constants({2, 2}, Headers::with_compatibility_header); }
}

// OpenCL 3.0 made most of 2.x optional, and these are the queries that tell what a device has kept.
PROBE({.id = "build.host-headers-3-0",
       .kind = Kind::portability,
       .summary = "The headers that this suite was built with define the constants of OpenCL 3.0",
       .spec = api_spec("changes_to_opencl"),
       .rule = "Headers may be older than the driver. A finding is about the headers, and not about the driver.",
       .uses = {"CL_DEVICE_OPENCL_C_FEATURES", "CL_DEVICE_OPENCL_C_ALL_VERSIONS", "CL_DEVICE_NUMERIC_VERSION"},
       .workaround = "Include clquirks_cl_compat.h."}) {
  CONTROL { expect_host_constants({1, 0}, Headers::alone); }
  TRIGGER { expect_host_constants({3, 0}, Headers::alone); }
  WORKAROUND { expect_host_constants({3, 0}, Headers::with_compatibility_header); }
}

}  // namespace clq
