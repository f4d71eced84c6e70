// Turns attempts at a probe into one device's cell: what is run again, and what is believed.
#pragma once

#include <future>
#include <map>
#include <mutex>
#include <set>

#include "catalogue.hpp"
#include "drivers.hpp"
#include "reference_run.hpp"
#include "sighting.hpp"

namespace clq {

struct Method {
  bool isolate = false;
  bool risky = false;
  bool large = false;
  size_t repeat = 1;
};

// Starts a process of a driver. Those with one name for their kernel caches share them, and without one they are empty.
using Hire = std::function<std::unique_ptr<JobRunner>(const Driver& driver, const std::string& caches)>;

// A thread's worker. It takes either valid probes or all others, and is kept for as long as nothing goes wrong in it.
struct SharedWorker {
  std::unique_ptr<JobRunner> worker;
  std::string caches;
  std::vector<Job> jobs;
};

// Several threads may examine one column at once.
class Column {
 public:
  // `setup` are the probes that own set-up faults, in the order they run.
  Column(Target target, std::vector<ChosenProbe> setup, Hire hire, Method method,
         std::shared_future<Reference> reference);

  const Target& target() const { return target_; }

  Result examine(const ChosenProbe& entry, SharedWorker& shared);

  std::vector<Figure> measure(const ChosenProbe& entry);

  // The faults met since the last call that belong to no probe's cell, as results of `used_process_probe`.
  std::vector<Result> take_device_findings();

  // Takes a cell into account, whether it was examined here or in the run that this one resumes.
  void remember(const ChosenProbe& entry, const Result& result);

  // Why every further cell is blocked, if it is.
  std::optional<std::string> obstacle() const;

 private:
  Job job_for(const ChosenProbe& entry, Task task) const;
  Attempt run_alone(const ChosenProbe& entry, const Job& job, const Driver& driver) const;
  std::optional<Sighting> try_shared(const ChosenProbe& entry, const Job& job, SharedWorker& shared) const;
  std::optional<Sighting> replay(const std::vector<Job>& jobs, Use use) const;
  bool is_own_fault(const ChosenProbe& entry, Sighting sighting, const Result& alone);
  void add_device_finding(const ChosenProbe& entry, const Sighting& sighting, Cause cause);
  Result settle(const ChosenProbe& entry, SharedWorker& shared);
  void check_health(const ChosenProbe& last);
  std::optional<Attempt> try_workaround(const ChosenProbe& entry, const Result& finding, SharedWorker& shared);
  void follow_up(const ChosenProbe& entry, Result& finding, SharedWorker& shared);

  Target target_;
  std::vector<ChosenProbe> setup_;
  Hire hire_;
  Method method_;
  std::shared_future<Reference> reference_;

  mutable std::mutex mutex_;
  std::optional<std::string> obstacle_;
  std::set<ProbeId> failed_, passed_;
  std::vector<Result> device_findings_;
  std::atomic_flag shortened_one_;
};

}  // namespace clq
