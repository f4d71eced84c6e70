// A command, in the form that the calls which start a process take.
#pragma once

#include <fmt/format.h>

#include "environment.hpp"
#include "process.hpp"

namespace clq {

inline std::vector<std::string> environment_for(const Command& command) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : all_variables()) {
    if (!command.environment.contains(name)) entries.push_back(fmt::format("{}={}", name, value));
  }
  for (const auto& [name, value] : command.environment) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

inline std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

}  // namespace clq
