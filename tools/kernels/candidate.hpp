// What a smaller source must do for a reduction to keep it.
#pragma once

#include "inspection.hpp"

namespace clq {

struct Criteria {
  UserKernel kernel;  // With the one test that fails, or with none if it is the build that does.
  Target broken;
  std::optional<Target> witness;  // Keeps building it, and passing the test.
  Inspector inspector;            // Keeps finding no flaw in a launch.
  std::string signature;
  std::optional<double> timeout;
};

// Equal for two launches that went wrong in the same way.
std::string failure_signature(const TestRun& run);

bool meets(const Criteria& criteria, const std::string& source, const Scratch& scratch);

// For a judge that is a process of its own. A kernel's test and needs are read again from its file.
std::string criteria_text(const Criteria& criteria);
Criteria parse_criteria(const std::string& text);

}  // namespace clq
