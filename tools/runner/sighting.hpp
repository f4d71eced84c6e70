// Finds out why a job went wrong in a used process, when it goes right in a new one.
#pragma once

#include <functional>

#include "attempt.hpp"

namespace clq {

struct Sighting {
  std::vector<Job> jobs;  // All that the process ran. The last went wrong.
  Attempt attempt;        // At that one.
};

enum class Cause {
  chance,        // The same jobs do not bring it back each time.
  used_process,  // Valid work before it does.
  invalid_call,  // Only an earlier job's invalid call does.
};

struct Diagnosis {
  Cause cause;
  Sighting evidence;
};

// Runs jobs in one new process, up to the first that goes wrong. Nothing, unless that is the kind of fault sighted.
using Replay = std::function<std::optional<Sighting>(const std::vector<Job>&)>;

// `use` is that of all the sighting's jobs.
Diagnosis diagnose(const Sighting& sighting, Use use, const Replay& replay);

// The fault after fewer jobs, as far as halving them gets.
Sighting shortened(Sighting sighting, const Replay& replay);

}  // namespace clq
