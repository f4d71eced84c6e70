// Puts recorded functions into the frame that makes them repro.cpp.
#pragma once

#include "script.hpp"

namespace clq {

struct ProgramParts {
  Probe probe;
  CaseResult finding;
  Script trigger;
  bool was_met = false;    // Otherwise the finding comes from a matrix, and none of its words go into the program.
  std::string workaround;  // In words.
  std::string workaround_body;
  std::string why_no_workaround;  // If that is empty.
};

// Throws Unrecordable.
std::string program_text(const ProgramParts& parts);

}  // namespace clq
