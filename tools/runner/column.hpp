// Turns attempts at a probe into one device's cell: what is run again, and what is believed.
#pragma once

#include <future>
#include <map>
#include <mutex>
#include <set>

#include "drivers.hpp"
#include "reference_run.hpp"

namespace clq {

struct Method {
  bool isolate = false;
  bool risky = false;
  bool large = false;
  size_t repeat = 1;
};

// What a baseline says of a cell.
enum class Foresight {
  none,
  skip,
  likely_finding,
  known_wrong_answer,  // This very release gives a `fail` or a `quirk` every time.
};

// A thread's worker, kept until it dies or gives a wrong answer that a lone one does not.
using SharedWorker = std::unique_ptr<Worker>;

// Several threads may examine one column at once.
class Column {
 public:
  // `setup` are the probes that own set-up faults, in the order they run.
  Column(Target target, std::vector<ProbeEntry> setup, const Supervision& supervision, Method method,
         std::shared_future<Reference> reference);

  const Target& target() const { return target_; }

  Result examine(const ProbeEntry& entry, SharedWorker& shared, Foresight foresight);

  std::vector<Figure> measure(const ProbeEntry& entry);

  // Takes a cell into account, whether it was examined here or in the run that this one resumes.
  void remember(const ProbeEntry& entry, const Result& result);

  // Why every further cell is blocked, if it is.
  std::optional<std::string> obstacle() const;

 private:
  Job job_for(const ProbeEntry& entry, Task task) const;
  Attempt run_alone(const ProbeEntry& entry, const Job& job, const Driver& driver) const;
  std::optional<Attempt> try_shared(const ProbeEntry& entry, const Job& job, SharedWorker& shared) const;
  std::optional<Attempt> reproduce(const ProbeEntry& entry, const Job& job, SharedWorker& shared) const;
  Result settle(const ProbeEntry& entry, SharedWorker& shared, Foresight foresight);
  void check_health(const ProbeEntry& last, SharedWorker* shared);
  void follow_up(const ProbeEntry& entry, Result& finding, SharedWorker& shared) const;

  Target target_;
  std::vector<ProbeEntry> setup_;
  Supervision supervision_;
  Method method_;
  std::shared_future<Reference> reference_;

  mutable std::mutex mutex_;
  std::optional<std::string> obstacle_;
  std::set<ProbeId> failed_, passed_;
};

}  // namespace clq
