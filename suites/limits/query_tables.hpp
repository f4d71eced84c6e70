// Every query of a device and of a platform, with the type of its answer and the version that brought it.
#pragma once

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "probe.hpp"

namespace clq {

enum class AnswerShape { value, flag, text, list };

struct InfoQuery {
  std::string name;
  std::function<cl_int(size_t, void*, size_t*)> ask;
  AnswerShape shape;
  size_t unit;  // The size of the value, or of one element.
};

// Queries with consecutive numbers. A word that ends in a colon gives the type of the names that follow it.
struct QueryRun {
  cl_uint first;
  Version since;
  const char* words;
};

inline const std::vector<QueryRun> device_query_runs{
    {CL_DEVICE_TYPE,
     {1, 0},
     "ulong: TYPE uint: VENDOR_ID MAX_COMPUTE_UNITS MAX_WORK_ITEM_DIMENSIONS size: MAX_WORK_GROUP_SIZE sizes: "
     "MAX_WORK_ITEM_SIZES uint: PREFERRED_VECTOR_WIDTH_CHAR PREFERRED_VECTOR_WIDTH_SHORT PREFERRED_VECTOR_WIDTH_INT "
     "PREFERRED_VECTOR_WIDTH_LONG PREFERRED_VECTOR_WIDTH_FLOAT PREFERRED_VECTOR_WIDTH_DOUBLE MAX_CLOCK_FREQUENCY "
     "ADDRESS_BITS MAX_READ_IMAGE_ARGS MAX_WRITE_IMAGE_ARGS ulong: MAX_MEM_ALLOC_SIZE size: IMAGE2D_MAX_WIDTH "
     "IMAGE2D_MAX_HEIGHT IMAGE3D_MAX_WIDTH IMAGE3D_MAX_HEIGHT IMAGE3D_MAX_DEPTH bool: IMAGE_SUPPORT size: "
     "MAX_PARAMETER_SIZE uint: MAX_SAMPLERS MEM_BASE_ADDR_ALIGN MIN_DATA_TYPE_ALIGN_SIZE ulong: SINGLE_FP_CONFIG uint: "
     "GLOBAL_MEM_CACHE_TYPE GLOBAL_MEM_CACHELINE_SIZE ulong: GLOBAL_MEM_CACHE_SIZE GLOBAL_MEM_SIZE "
     "MAX_CONSTANT_BUFFER_SIZE uint: MAX_CONSTANT_ARGS LOCAL_MEM_TYPE ulong: LOCAL_MEM_SIZE bool: "
     "ERROR_CORRECTION_SUPPORT size: PROFILING_TIMER_RESOLUTION bool: ENDIAN_LITTLE AVAILABLE COMPILER_AVAILABLE "
     "ulong: EXECUTION_CAPABILITIES QUEUE_PROPERTIES text: NAME VENDOR CL_DRIVER_VERSION PROFILE VERSION EXTENSIONS "
     "size: PLATFORM"},
    {CL_DEVICE_DOUBLE_FP_CONFIG, {1, 2}, "ulong: DOUBLE_FP_CONFIG"},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF,
     {1, 1},
     "uint: PREFERRED_VECTOR_WIDTH_HALF bool: HOST_UNIFIED_MEMORY uint: NATIVE_VECTOR_WIDTH_CHAR "
     "NATIVE_VECTOR_WIDTH_SHORT NATIVE_VECTOR_WIDTH_INT NATIVE_VECTOR_WIDTH_LONG NATIVE_VECTOR_WIDTH_FLOAT "
     "NATIVE_VECTOR_WIDTH_DOUBLE NATIVE_VECTOR_WIDTH_HALF text: OPENCL_C_VERSION"},
    {CL_DEVICE_LINKER_AVAILABLE,
     {1, 2},
     "bool: LINKER_AVAILABLE text: BUILT_IN_KERNELS size: IMAGE_MAX_BUFFER_SIZE IMAGE_MAX_ARRAY_SIZE PARENT_DEVICE "
     "uint: PARTITION_MAX_SUB_DEVICES sizes: PARTITION_PROPERTIES ulong: PARTITION_AFFINITY_DOMAIN sizes: "
     "PARTITION_TYPE uint: REFERENCE_COUNT bool: PREFERRED_INTEROP_USER_SYNC size: PRINTF_BUFFER_SIZE"},
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT,
     {2, 0},
     "uint: IMAGE_PITCH_ALIGNMENT IMAGE_BASE_ADDRESS_ALIGNMENT MAX_READ_WRITE_IMAGE_ARGS size: "
     "MAX_GLOBAL_VARIABLE_SIZE ulong: QUEUE_ON_DEVICE_PROPERTIES uint: QUEUE_ON_DEVICE_PREFERRED_SIZE "
     "QUEUE_ON_DEVICE_MAX_SIZE MAX_ON_DEVICE_QUEUES MAX_ON_DEVICE_EVENTS ulong: SVM_CAPABILITIES size: "
     "GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE uint: MAX_PIPE_ARGS PIPE_MAX_ACTIVE_RESERVATIONS PIPE_MAX_PACKET_SIZE "
     "PREFERRED_PLATFORM_ATOMIC_ALIGNMENT PREFERRED_GLOBAL_ATOMIC_ALIGNMENT PREFERRED_LOCAL_ATOMIC_ALIGNMENT"},
    {CL_DEVICE_IL_VERSION,
     {2, 1},
     "text: IL_VERSION uint: MAX_NUM_SUB_GROUPS bool: SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS"},
    {CL_DEVICE_NUMERIC_VERSION, {3, 0}, "uint: NUMERIC_VERSION"},
    {CL_DEVICE_EXTENSIONS_WITH_VERSION,
     {3, 0},
     "names: EXTENSIONS_WITH_VERSION ILS_WITH_VERSION BUILT_IN_KERNELS_WITH_VERSION ulong: ATOMIC_MEMORY_CAPABILITIES "
     "ATOMIC_FENCE_CAPABILITIES bool: NON_UNIFORM_WORK_GROUP_SUPPORT names: OPENCL_C_ALL_VERSIONS size: "
     "PREFERRED_WORK_GROUP_SIZE_MULTIPLE bool: WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT GENERIC_ADDRESS_SPACE_SUPPORT"},
    {CL_DEVICE_OPENCL_C_FEATURES,
     {3, 0},
     "names: OPENCL_C_FEATURES ulong: DEVICE_ENQUEUE_CAPABILITIES bool: PIPE_SUPPORT text: "
     "LATEST_CONFORMANCE_VERSION_PASSED"}};

inline const std::vector<QueryRun> platform_query_runs{
    {CL_PLATFORM_PROFILE, {1, 0}, "text: PROFILE VERSION NAME VENDOR EXTENSIONS"},
    {CL_PLATFORM_HOST_TIMER_RESOLUTION, {2, 1}, "ulong: HOST_TIMER_RESOLUTION"},
    {CL_PLATFORM_NUMERIC_VERSION, {3, 0}, "uint: NUMERIC_VERSION names: EXTENSIONS_WITH_VERSION"}};

template <class GetInfo, class Object>
std::vector<InfoQuery> queries_in(const std::vector<QueryRun>& runs, Version version, const std::string& prefix,
                                  GetInfo* get_info, Object object) {
  using enum AnswerShape;
  const std::map<std::string, std::pair<AnswerShape, size_t>> types{{"uint:", {value, 4}},
                                                                    {"ulong:", {value, 8}},
                                                                    {"size:", {value, sizeof(size_t)}},
                                                                    {"bool:", {flag, 4}},
                                                                    {"text:", {text, 1}},
                                                                    {"sizes:", {list, sizeof(size_t)}},
                                                                    {"names:", {list, sizeof(cl_name_version)}}};
  std::vector<InfoQuery> queries;
  for (const QueryRun& run : runs) {
    std::istringstream words(run.since <= version ? run.words : "");
    std::pair<AnswerShape, size_t> type;
    cl_uint next = run.first;
    for (std::string word; words >> word;) {
      if (types.contains(word)) type = types.at(word), words >> word;
      const auto ask = [=, number = next++](auto... answer) { return get_info(object, number, answer...); };
      queries.push_back({word.starts_with("CL_") ? word : prefix + word, ask, type.first, type.second});
    }
  }
  return queries;
}

inline std::vector<InfoQuery> device_queries(const Gpu& gpu) {
  return queries_in(device_query_runs, gpu.version(), "CL_DEVICE_", clGetDeviceInfo, gpu.device());
}

inline std::vector<InfoQuery> platform_queries(const Gpu& gpu) {
  const cl::Platform platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM));
  const Version version = parse_version(platform.getInfo<CL_PLATFORM_VERSION>());
  return queries_in(platform_query_runs, version, "CL_PLATFORM_", clGetPlatformInfo, platform());
}

}  // namespace clq
