#pragma once

#include <cstdlib>
#include <map>
#include <string>

namespace clq {

// An environment variable's value, unless it is unset or empty.
inline std::string variable(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value && *value ? value : otherwise;
}

std::map<std::string, std::string> all_variables();

}  // namespace clq
