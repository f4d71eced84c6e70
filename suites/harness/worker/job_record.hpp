// The job in hand, and what its probe has asked to have recorded.
#pragma once

#include <string>
#include <vector>

#include "protocol.hpp"

namespace clq {

struct JobRecord {
  Job job;
  ProbeId running;  // The job's own probe, or one that it builds on.
  std::vector<std::string> notes;
  Outcome outcome;
};

JobRecord& current_job();

}  // namespace clq
