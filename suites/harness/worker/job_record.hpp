// The job in hand, and what its probe has asked to have recorded.
#pragma once

#include "protocol.hpp"

namespace clq {

struct JobRecord {
  Job job;
  ProbeId running;  // The job's own probe, or one that it builds on.
  Outcome outcome;
};

JobRecord& current_job();

}  // namespace clq
