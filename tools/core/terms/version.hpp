#pragma once

#include <compare>
#include <cstdio>
#include <string>

namespace clq {

struct Version {
  int major = 0;
  int minor = 0;
  auto operator<=>(const Version&) const = default;
  std::string text() const { return std::to_string(major) + "." + std::to_string(minor); }
};

// Reads "OpenCL 1.2 ..." or "OpenCL C 1.2 ...".
inline Version parse_version(const std::string& claim) {
  Version version{1, 0};
  std::sscanf(claim.c_str(), "%*[^0-9]%d.%d", &version.major, &version.minor);
  return version;
}

}  // namespace clq
