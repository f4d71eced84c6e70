#include "sighting.hpp"

namespace clq {
namespace {

// Twice at the same job, which a random fault seldom manages.
std::optional<Sighting> steady_fault_in(const std::vector<Job>& jobs, const Replay& replay) {
  const auto first = replay(jobs);
  if (!first) return std::nullopt;
  auto second = replay(first->jobs);
  return second && second->jobs.size() == first->jobs.size() ? second : std::nullopt;
}

// Each control twice, in place of the triggers, so that a fault that counts calls gets as many without them.
std::vector<Job> without_earlier_triggers(const std::vector<Job>& jobs) {
  std::vector<Job> harmless;
  for (Job job : jobs) {
    job.task = Task::control;
    harmless.insert(harmless.end(), 2, job);
  }
  harmless.push_back(jobs.back());
  return harmless;
}

}  // namespace

Diagnosis diagnose(const Sighting& sighting, Use use, const Replay& replay) {
  if (sighting.jobs.size() == 1) return {Cause::chance, sighting};
  const auto valid_work = use == Use::valid ? sighting.jobs : without_earlier_triggers(sighting.jobs);
  if (const auto again = steady_fault_in(valid_work, replay)) return {Cause::used_process, *again};
  if (use != Use::valid && steady_fault_in(sighting.jobs, replay)) return {Cause::invalid_call, sighting};
  return {Cause::chance, sighting};
}

Sighting shortened(Sighting sighting, const Replay& replay) {
  while (sighting.jobs.size() > 2) {
    const auto middle = sighting.jobs.begin() + (sighting.jobs.size() - 1) / 2;
    std::vector<Job> early(sighting.jobs.begin(), middle);
    early.push_back(sighting.jobs.back());
    auto shorter = replay({middle, sighting.jobs.end()});
    if (!shorter) shorter = replay(early);
    if (!shorter) break;
    sighting = *shorter;
  }
  return sighting;
}

}  // namespace clq
