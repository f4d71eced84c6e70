// A team is the set of work-items that a collective function spans: a sub-group or a work-group.
#pragma once

#include "lane_types.hpp"

namespace clq {

enum class TeamSpan { sub_group, work_group };

inline void with_sub_groups(const Gpu& gpu) {
  with_modern_c(gpu);
  skip_unless(gpu.has_extension("cl_khr_subgroups") ||
                  (gpu.version() >= Version{3, 0} && gpu.info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0),
              "the device does not claim sub-groups");
}

inline void with_work_group_functions(const Gpu& gpu) {
  with_modern_c(gpu);
  skip_unless(gpu.version() < Version{3, 0} || gpu.info<cl_bool>(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT),
              "the device does not claim work-group functions");
}

// For the sub-group extensions that OpenCL 3.1 took in.
inline Need in_3_1_or(const std::string& extension) {
  return [=](const Gpu& gpu) {
    if (gpu.version() < Version{3, 1}) with_extension(extension)(gpu);
  };
}

}  // namespace clq
