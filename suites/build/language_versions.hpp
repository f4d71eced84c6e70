// Which versions and optional features of OpenCL C a device claims.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "programs.hpp"

namespace clq {

inline std::string language_option(Version version) { return text("-cl-std=CL", version.major, ".", version.minor); }

// Those that -cl-std can name, oldest first. Before OpenCL 3.0 a device has every version up to its newest.
inline std::set<Version> claimed_languages(const Gpu& gpu) {
  std::set<Version> claimed;
  if (gpu.version() >= Version{3, 0}) {
    for (const auto& listed : gpu.info<std::vector<cl_name_version>>(CL_DEVICE_OPENCL_C_ALL_VERSIONS)) {
      claimed.insert({int(CL_VERSION_MAJOR(listed.version)), int(CL_VERSION_MINOR(listed.version))});
    }
  } else {
    for (const Version known : {Version{1, 1}, Version{1, 2}, Version{2, 0}}) {
      if (known <= language_version(gpu)) claimed.insert(known);
    }
  }
  claimed.erase({1, 0});
  return claimed;
}

inline std::set<std::string> claimed_language_features(const Gpu& gpu) {
  std::set<std::string> names;
  for (const auto& listed : gpu.info<std::vector<cl_name_version>>(CL_DEVICE_OPENCL_C_FEATURES)) {
    names.insert(listed.name);
  }
  return names;
}

inline void with_language_3(const Gpu& gpu) {
  skip_unless(claimed_languages(gpu).contains({3, 0}), "the device lacks OpenCL C 3.0");
}

}  // namespace clq
