#pragma once

#include <map>
#include <string>

namespace clq {

// The variables of our environment that may change what a driver of this family does, by name.
std::map<std::string, std::string> driver_settings(const std::string& family);

}  // namespace clq
