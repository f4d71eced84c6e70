// Runs one case while its OpenCL calls are written down, and gives them back as a program.
#pragma once

#include "drivers.hpp"
#include "worker.hpp"

namespace clq {

struct Recording {
  std::string program;          // All of repro.cpp. Empty if the case cannot be recorded.
  std::string why_not;          // The reason for that, as a clause: "it uses a callback".
  std::string launch;           // The case as a launch file, if it is one launch of a kernel.
  std::string kernel;           // The source of the last program that was built, if any.
  std::string launch_size;      // Of the last launch, if any: "global 64 x 64, local 8 x 8".
  bool failed = false;          // Whether the case had a finding while it was recorded.
  bool has_workaround = false;  // Whether the program takes --workaround.
};

// Runs the case in a fresh worker. That is best done on the affected device, and with nothing `reported`. Another
// device will do for many cases, given what the affected one reported.
Recording record_case(const ProbeEntry& probe, const CaseId& id, const Target& target, const Supervision& supervision,
                      const std::optional<CaseResult>& reported = {});

}  // namespace clq
