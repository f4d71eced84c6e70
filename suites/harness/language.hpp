// Versions of OpenCL C.
#pragma once

#include <string>

#include "gpu.hpp"

namespace clq {

// The newest that the device fully supports. OpenCL 1.0 has no query for it. A device of OpenCL 3.0 answers 1.2 here
// unless it has all of 2.0, and has 3.0 besides.
inline Version language_version(const Gpu& gpu) {
  if (gpu.version() < Version{1, 1}) return {1, 0};
  return parse_version(gpu.info<std::string>(CL_DEVICE_OPENCL_C_VERSION));
}

inline std::string language_option(Version version) { return "-cl-std=CL" + version.text(); }

// The option that selects OpenCL C 2.0 or later, without which a compiler gives OpenCL C 1.x.
inline std::string modern_c_option(const Gpu& gpu) {
  if (gpu.version() >= Version{3, 0}) return "-cl-std=CL3.0";
  const bool has_2_0 = gpu.version() >= Version{2, 0} && language_version(gpu) >= Version{2, 0};
  return has_2_0 ? "-cl-std=CL2.0" : "";
}

inline void with_modern_c(const Gpu& gpu) {
  skip_unless(!modern_c_option(gpu).empty(), "the device does not claim OpenCL C 2.0 or later");
}

}  // namespace clq
