// What goes with a report, and how it was come by.
#pragma once

#include "model.hpp"

namespace clq {

// A run of the case on this machine, while the report was written.
struct Trial {
  Device device;
  bool is_affected = false;  // Otherwise it stood in for the device that has the finding.
  bool failed = false;
};

struct Reproducer {
  std::optional<CaseId> only_case;  // Nothing where no single case is known to show the finding.
  bool case_is_inferred = false;    // From the words of a matrix that has no cases.
  std::string program;              // repro.cpp. Only a user's kernel can be without one.
  bool is_recorded = false;
  std::string why_not_recorded;  // A clause.
  bool has_workaround = false;   // Whether the program takes --workaround.
  std::string launch;            // repro.cl, if there is one.
  bool is_redacted = false;      // Whether a private path was replaced in either file.
  std::optional<Trial> trial;
  std::string kernel;
  std::string launch_size;
  std::string backtrace;  // From the trial. The matrix's own comes first.
};

}  // namespace clq
