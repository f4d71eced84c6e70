#pragma once

#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "bindings.hpp"

namespace clq {

// Spelled out here, and not taken from the headers' macros, since old headers lack the later ones.
inline std::string error_name(cl_int code) {
  const bool invalid = code <= -30;
  std::istringstream words(
      invalid
          ? "VALUE DEVICE_TYPE PLATFORM DEVICE CONTEXT QUEUE_PROPERTIES COMMAND_QUEUE HOST_PTR MEM_OBJECT "
            "IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE SAMPLER BINARY BUILD_OPTIONS PROGRAM PROGRAM_EXECUTABLE KERNEL_NAME "
            "KERNEL_DEFINITION KERNEL ARG_INDEX ARG_VALUE ARG_SIZE KERNEL_ARGS WORK_DIMENSION WORK_GROUP_SIZE "
            "WORK_ITEM_SIZE GLOBAL_OFFSET EVENT_WAIT_LIST EVENT OPERATION GL_OBJECT BUFFER_SIZE MIP_LEVEL "
            "GLOBAL_WORK_SIZE PROPERTY IMAGE_DESCRIPTOR COMPILER_OPTIONS LINKER_OPTIONS DEVICE_PARTITION_COUNT "
            "PIPE_SIZE "
            "DEVICE_QUEUE SPEC_ID "
          : "SUCCESS DEVICE_NOT_FOUND DEVICE_NOT_AVAILABLE COMPILER_NOT_AVAILABLE MEM_OBJECT_ALLOCATION_FAILURE "
            "OUT_OF_RESOURCES OUT_OF_HOST_MEMORY PROFILING_INFO_NOT_AVAILABLE MEM_COPY_OVERLAP IMAGE_FORMAT_MISMATCH "
            "IMAGE_FORMAT_NOT_SUPPORTED BUILD_PROGRAM_FAILURE MAP_FAILURE MISALIGNED_SUB_BUFFER_OFFSET "
            "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST COMPILE_PROGRAM_FAILURE LINKER_NOT_AVAILABLE "
            "LINK_PROGRAM_FAILURE "
            "DEVICE_PARTITION_FAILED KERNEL_ARG_INFO_NOT_AVAILABLE ");
  const std::vector<std::string> names{std::istream_iterator<std::string>(words), {}};
  const size_t index = -static_cast<long long>(code) - (invalid ? 30 : 0);
  if (code == -72) return "CL_MAX_SIZE_RESTRICTION_EXCEEDED";
  return index < names.size() ? (invalid ? "CL_INVALID_" : "CL_") + names[index] : "error " + std::to_string(code);
}

}  // namespace clq
