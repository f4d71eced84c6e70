// Which versions and optional features of OpenCL C a device claims.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "extensions.hpp"
#include "programs.hpp"

namespace clq {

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

inline Cases<Version> language_cases(const std::vector<Version>& versions) {
  Cases<Version> cases;
  for (const Version version : versions) cases.push_back({"std=CL" + version.text(), version});
  return cases;
}

// All that -cl-std can name.
inline Cases<Version> every_language() { return language_cases({{1, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 1}}); }

inline void skip_unless_claimed(const Gpu& gpu, Version language) {
  skip_unless(claimed_languages(gpu).contains(language), "the device lacks OpenCL C " + language.text());
}

inline bool lists_feature(const Gpu& gpu, const std::string& name) {
  return listed_version(gpu, CL_DEVICE_OPENCL_C_FEATURES, name) > 0;
}

inline void with_language_3(const Gpu& gpu) { skip_unless_claimed(gpu, {3, 0}); }

}  // namespace clq
