#include "column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "catalogue.hpp"

namespace clq {
namespace {

constexpr size_t lone_runs_after_disagreement = 3;

bool is_settled(Status status) { return status == Status::pass || status == Status::skip; }

// A process that earlier probes have worn out could turn any verdict into a skip.
bool stands(const Attempt& shared_run, Foresight foresight) {
  if (shared_run.skipped_midway) return foresight == Foresight::skip;
  return is_settled(shared_run.status) || shared_run.blocked_by_known_fault;
}

Result cell_of(const Attempt& attempt) {
  return {.status = attempt.status,
          .detail = attempt.detail,
          .seconds = attempt.seconds,
          .log = attempt.log,
          .pictures = attempt.pictures};
}

// Runs that disagree are flaky, and the cell shows the gravest.
Result cell_of(const std::vector<Attempt>& runs) {
  const auto is_graver = [](const Attempt& a, const Attempt& b) {
    return gravity_rank(a.status) < gravity_rank(b.status);
  };
  Result result = cell_of(*std::min_element(runs.begin(), runs.end(), is_graver));
  const size_t alike =
      std::count_if(runs.begin(), runs.end(), [&](const auto& run) { return run.status == result.status; });
  result.flaky = alike != runs.size();
  if (result.flaky) result.detail += fmt::format(" (in {} of {} runs)", alike, runs.size());
  return result;
}

}  // namespace

Column::Column(Target target, std::vector<ProbeEntry> setup, const Supervision& supervision, Method method,
               std::shared_future<Reference> reference)
    : target_(std::move(target)),
      setup_(std::move(setup)),
      supervision_(supervision),
      method_(method),
      reference_(std::move(reference)) {}

Result Column::examine(const ProbeEntry& entry, SharedWorker& shared, Foresight foresight) {
  Result result;
  if (const auto why = obstacle()) {
    result = {.status = Status::blocked, .detail = *why};
  } else if (entry.probe.risky && !method_.risky && !is_cpu(target_.device)) {
    result = {.status = Status::skip, .detail = "it may hang a GPU or exhaust its memory; --risky runs it"};
  } else {
    result = settle(entry, shared, foresight);
    if (is_finding(result.status)) follow_up(entry, result, shared);
  }
  result.probe = entry.probe.id;
  result.device = target_.device.id;
  return result;
}

std::vector<Figure> Column::measure(const ProbeEntry& entry) {
  if (obstacle()) return {};
  const Job job = job_for(entry, Task::probe);
  Attempt attempt = run_alone(entry, job, target_.driver);
  // A device may be too small or too slow to be measured, but has no right to crash.
  if (attempt.status == Status::crash) add_device_finding({{job}, attempt}, Cause::used_process);
  for (auto& figure : attempt.figures) figure.device = target_.device.id;
  return attempt.figures;
}

std::vector<Result> Column::take_device_findings() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(device_findings_, {});
}

void Column::remember(const ProbeEntry& entry, const Result& result) {
  const std::scoped_lock lock(mutex_);
  if (result.status == Status::pass) passed_.insert(entry.probe.id);
  if (is_settled(result.status) || result.flaky) return;
  if (is_finding(result.status)) failed_.insert(entry.probe.id);
  if (owns_setup(entry) && !obstacle_) obstacle_ = "the device is not usable; see " + entry.probe.id.text;
}

std::optional<std::string> Column::obstacle() const {
  const std::scoped_lock lock(mutex_);
  return obstacle_;
}

Job Column::job_for(const ProbeEntry& entry, Task task) const {
  Job job = target_.job(task, entry.probe.id);
  if (entry.uses_reference) job.reference_folder = std::shared_future(reference_).get().folder;
  job.large = method_.large;
  const std::scoped_lock lock(mutex_);
  for (const ProbeId& owner : entry.builds_on) {
    if (failed_.contains(owner)) job.failed_controls.push_back(owner);
    if (passed_.contains(owner)) job.passed_controls.push_back(owner);
  }
  return job;
}

Attempt Column::run_alone(const ProbeEntry& entry, const Job& job, const Driver& driver) const {
  Worker worker(driver, supervision_);
  return entry.role == Role::teardown ? worker.run_to_exit(job) : worker.run(job);
}

std::optional<Sighting> Column::try_shared(const ProbeEntry& entry, const Job& job, SharedWorker& shared) const {
  if (method_.isolate || method_.repeat > 1 || entry.role == Role::teardown) return std::nullopt;
  if (!shared.worker || shared.use != entry.use) {
    shared = {std::make_unique<Worker>(target_.driver, supervision_, caches_name(target_.device.id, entry.use)),
              entry.use};
  }
  Sighting run{.attempt = shared.worker->run(job)};
  if (run.attempt.blocked_by_known_fault) return run;
  shared.jobs.push_back(job);
  if (!is_settled(run.attempt.status)) run.jobs = std::exchange(shared, {}).jobs;
  return run;
}

std::optional<Sighting> Column::replay(const std::vector<Job>& jobs, Use use) const {
  Worker worker(target_.driver, supervision_, use == Use::valid ? caches_name(target_.device.id, use) : "");
  for (auto job = jobs.begin(); job != jobs.end(); ++job) {
    const Attempt attempt = worker.run(*job);
    if (attempt.fault()) return Sighting{{jobs.begin(), job + 1}, attempt};
  }
  return std::nullopt;
}

// For a fault that lone runs did not show. If it is neither the job's own nor an invalid call's, it is the device's.
bool Column::is_own_fault(const Sighting& sighting, Use use) {
  const Replay again = [&](const std::vector<Job>& jobs) {
    auto met = replay(jobs, use);
    return met && met->attempt.fault() == sighting.attempt.fault() ? met : std::nullopt;
  };
  auto [cause, evidence] = diagnose(sighting, use, again);
  if (cause == Cause::chance && is_finding(sighting.attempt.status)) return true;
  if (cause == Cause::used_process && !shortened_one_.test_and_set()) evidence = shortened(evidence, again);
  if (cause != Cause::invalid_call) add_device_finding(evidence, cause);
  return false;
}

void Column::add_device_finding(const Sighting& sighting, Cause cause) {
  Result finding = cell_of(sighting.attempt);
  finding.probe = used_process_probe;
  finding.device = target_.device.id;
  finding.status = *sighting.attempt.fault();
  finding.flaky = cause == Cause::chance;
  for (const Job& job : sighting.jobs) finding.sequence.push_back(job.probe);
  finding.sequence.erase(std::unique(finding.sequence.begin(), finding.sequence.end()), finding.sequence.end());
  finding.detail = fmt::format("{}, as probe {} of its process: {}", finding.sequence.back().text,
                               finding.sequence.size(), finding.detail);
  const std::scoped_lock lock(mutex_);
  device_findings_.push_back(finding);
}

// A shared process may have been spoilt, so a lone run says whose fault it was. A foreseen finding starts there.
Result Column::settle(const ProbeEntry& entry, SharedWorker& shared, Foresight foresight) {
  const Job job = job_for(entry, Task::probe);
  const auto first = foresight == Foresight::finding ? std::nullopt : try_shared(entry, job, shared);
  if (first && stands(first->attempt, foresight)) return cell_of(first->attempt);

  std::vector<Attempt> runs;
  for (size_t wanted = method_.repeat; runs.size() < wanted;) {
    const Attempt& last = runs.emplace_back(run_alone(entry, job, target_.driver));
    if (last.status == Status::skip || last.blocked_by_known_fault) break;
    if (!owns_setup(entry) && (last.status == Status::timeout || last.status == Status::blocked)) check_health(entry);
    if (const auto why = obstacle()) return {.status = Status::blocked, .detail = *why};
    if (first && first->attempt.status != runs[0].status) {
      wanted = lone_runs_after_disagreement;
      shared = {};
    }
  }
  Result result = cell_of(runs);
  if (!first || result.status == Status::blocked) return result;
  const auto seen = first->attempt.fault();
  if (seen && gravity_rank(*seen) < gravity_rank(result.status) && is_own_fault(*first, entry.use)) {
    runs.push_back(first->attempt);
    return cell_of(runs);
  }
  if (result.status == Status::pass) {
    result.detail = "passed alone three times, but not in a shared process: " + first->attempt.detail;
  }
  return result;
}

// A device that has died would otherwise cost a timeout, or an accusation, for each probe that is left.
void Column::check_health(const ProbeEntry& last) {
  if (obstacle()) return;
  const ProbeEntry& simplest = setup_.back();
  const Attempt attempt = run_alone(simplest, job_for(simplest, Task::probe), target_.driver);
  const std::scoped_lock lock(mutex_);
  if (attempt.status == Status::pass || obstacle_) return;
  obstacle_ = fmt::format("the device stopped working by the time of {}; {} no longer passes: {}", last.probe.id.text,
                          simplest.probe.id.text, attempt.detail);
}

void Column::follow_up(const ProbeEntry& entry, Result& finding, SharedWorker& shared) {
  if (entry.probe.workaround) {
    const Job job = job_for(entry, Task::workaround);
    const auto first = try_shared(entry, job, shared);
    const bool passed = first && stands(first->attempt, Foresight::none);
    Attempt attempt = passed ? first->attempt : run_alone(entry, job, target_.driver);
    if (first && first->attempt.fault() && is_settled(attempt.status) && is_own_fault(*first, entry.use)) {
      attempt = first->attempt;
    }
    // One pass proves nothing against a fault that comes and goes.
    if (attempt.status == Status::pass && !finding.flaky) finding.workaround = WorkaroundResult::works;
    if (!is_settled(attempt.status)) finding.workaround = WorkaroundResult::fails;
    if (attempt.status != Status::pass) finding.workaround_detail = attempt.detail;
  }
  if (target_.device.emulated) {
    const Job job{.probe = entry.probe.id, .reference_folder = job_for(entry, Task::probe).reference_folder};
    finding.inherited = run_alone(entry, job, {.library = target_.real_driver}).status == finding.status;
  }
}

}  // namespace clq
