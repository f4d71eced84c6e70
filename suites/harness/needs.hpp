// What a device must claim before a probe applies to it. Each skips the probe and says what is lacking.
#pragma once

#include <functional>
#include <string>

#include "gpu.hpp"

namespace clq {

using Need = std::function<void(const Gpu&)>;

inline Need with_opencl(int major, int minor) {
  return [=](const Gpu& gpu) {
    skip_unless(gpu.version() >= Version{major, minor}, text("the device is older than OpenCL ", major, ".", minor));
  };
}

inline Need with_extension(const std::string& name) {
  return [=](const Gpu& gpu) { skip_unless(gpu.has_extension(name), "the device does not list " + name); };
}

inline Need with_groups_of(size_t items) {
  return [=](const Gpu& gpu) {
    skip_unless(gpu.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE) >= items,
                text("the device has no work-groups of ", items, " items"));
  };
}

inline void with_images(const Gpu& gpu) {
  skip_unless(gpu.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT), "the device does not claim image support");
}

inline void with_doubles(const Gpu& gpu) { with_extension("cl_khr_fp64")(gpu); }

inline void with_full_profile(const Gpu& gpu) {
  skip_unless(gpu.info<std::string>(CL_DEVICE_PROFILE) == "FULL_PROFILE", "the device has the embedded profile");
}

}  // namespace clq
