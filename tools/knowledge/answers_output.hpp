// Answers for people, for scripts and for clBuildProgram.
#pragma once

#include <string>
#include <vector>

#include "knowledge.hpp"

namespace clq {

struct DeviceAnswers {
  Device device;
  std::vector<Answer> answers;
  std::map<const Probe*, std::vector<std::string>> words;  // Where sources were given: what leads to each finding.
  std::optional<size_t> unknown_left_out;                  // Likewise.
};

enum class Listed { affected, everything };

std::string answers_text(const std::vector<DeviceAnswers>& devices, Listed listed);
std::string answers_json(const std::vector<DeviceAnswers>& devices);

// A line for each device, which defines the macro of each workaround to switch on.
std::string answers_defines(const std::vector<DeviceAnswers>& devices);

}  // namespace clq
