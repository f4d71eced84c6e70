// Puts recorded functions into the frame that makes them repro.cpp.
#pragma once

#include "script.hpp"

namespace clq {

struct ProgramParts {
  Probe probe;
  CaseResult finding;
  Script trigger;
  std::string workaround_body;
  std::string why_no_workaround;  // If that is empty.
};

// Throws Unrecordable.
std::string program_text(const ProgramParts& parts);

}  // namespace clq
