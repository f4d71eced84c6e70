#include "column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "all_cases.hpp"
#include "case_results.hpp"
#include "cell.hpp"

namespace clq {
namespace {

constexpr size_t lone_runs_after_disagreement = 3;

bool is_settled(Status status) { return status == Status::pass || status == Status::skip; }

// A process that earlier probes have worn out could turn any verdict into a skip. Only an unmet need leaves no case.
bool stands(const Attempt& shared_run) {
  if (shared_run.status == Status::skip) return shared_run.cases.empty();
  return shared_run.status == Status::pass || shared_run.blocked_by_known_fault;
}

bool may_have_killed_device(const Attempt& attempt) {
  const auto hung = [](const CaseResult& one) { return one.status == Status::timeout; };
  return attempt.status == Status::blocked || std::any_of(attempt.cases.begin(), attempt.cases.end(), hung);
}

bool disagree(const Attempt& shared_run, const Result& alone) {
  if (!is_finding(shared_run.status) || !is_finding(alone.status)) return shared_run.status != alone.status;
  const auto passed_there = [&](const CaseResult& finding) {
    const CaseResult* ended = find_case(shared_run.cases, finding.id);
    return ended && ended->status != finding.status;
  };
  return beyond(shared_run, alone).fault() || std::any_of(alone.cases.begin(), alone.cases.end(), passed_there);
}

}  // namespace

Column::Column(Target target, std::vector<ChosenProbe> setup, Hire hire, Method method,
               std::shared_future<Reference> reference)
    : target_(std::move(target)),
      setup_(std::move(setup)),
      hire_(std::move(hire)),
      method_(method),
      reference_(std::move(reference)) {}

Result Column::examine(const ChosenProbe& entry, SharedWorker& shared) {
  Result result;
  if (const auto why = obstacle()) {
    result = {.status = Status::blocked, .detail = *why};
  } else if (entry.probe.risky && !method_.risky && !is_cpu(target_.device)) {
    result = {.status = Status::skip, .detail = "it may hang a GPU or exhaust its memory; --risky runs it"};
  } else {
    result = settle(entry, shared);
    if (is_finding(result.status)) follow_up(entry, result, shared);
  }
  result.probe = entry.probe.id;
  result.device = target_.device.id;
  result.asked = entry.asked;
  return result;
}

std::vector<Figure> Column::measure(const ChosenProbe& entry) {
  if (obstacle()) return {};
  const Job job = job_for(entry, Task::probe);
  Attempt attempt = run_alone(entry, job, target_.driver);
  // A device may be too small or too slow to be measured, but has no right to crash.
  if (attempt.status == Status::crash) add_device_finding(entry, {{job}, attempt}, Cause::used_process);
  for (auto& figure : attempt.figures) figure.device = target_.device.id;
  return attempt.figures;
}

std::vector<Result> Column::take_device_findings() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(device_findings_, {});
}

void Column::remember(const ChosenProbe& entry, const Result& result) {
  const std::scoped_lock lock(mutex_);
  if (result.status == Status::pass && !is_partial(result, entry.probe)) passed_.insert(entry.probe.id);
  if (is_settled(result.status) || result.flaky) return;
  if (is_finding(result.status)) failed_.insert(entry.probe.id);
  if (owns_setup(entry) && !obstacle_) obstacle_ = "the device is not usable; see " + entry.probe.id.text;
}

std::optional<std::string> Column::obstacle() const {
  const std::scoped_lock lock(mutex_);
  return obstacle_;
}

Job Column::job_for(const ChosenProbe& entry, Task task) const {
  Job job = target_.job(task, entry.probe.id);
  if (entry.probe.uses_reference) job.reference_folder = std::shared_future(reference_).get().folder.string();
  job.launch.file = entry.launch_file;
  job.large = method_.large;
  job.thorough = entry.thorough;
  job.cases = asked_cases({.asked = entry.asked}, entry.probe);
  const std::scoped_lock lock(mutex_);
  for (const ProbeId& owner : entry.builds_on) {
    if (failed_.contains(owner)) job.failed_controls.push_back(owner);
    if (passed_.contains(owner)) job.passed_controls.push_back(owner);
  }
  return job;
}

Attempt Column::run_alone(const ChosenProbe& entry, const Job& job, const Driver& driver) const {
  const auto in_new_process = [&](const Job& part) {
    const auto worker = hire_(driver, "");
    return entry.role == Role::teardown ? worker->run_to_exit(part) : worker->run(part);
  };
  return entry.role == Role::measurement ? in_new_process(job) : run_all_cases(job, in_new_process);
}

std::optional<Sighting> Column::try_shared(const ChosenProbe& entry, const Job& job, SharedWorker& shared) const {
  if (method_.isolate || method_.repeat > 1 || entry.role == Role::teardown) return std::nullopt;
  const std::string caches = caches_name(target_.device.id, entry.use);
  if (!shared.worker || shared.caches != caches) shared = {hire_(target_.driver, caches), caches};
  Sighting run{.attempt = shared.worker->run(job)};
  if (run.attempt.blocked_by_known_fault) return run;
  shared.jobs.push_back(job);
  if (!is_settled(run.attempt.status)) run.jobs = std::exchange(shared, {}).jobs;
  return run;
}

std::optional<Sighting> Column::replay(const std::vector<Job>& jobs, Use use) const {
  const auto worker = hire_(target_.driver, use == Use::valid ? caches_name(target_.device.id, use) : "");
  for (auto job = jobs.begin(); job != jobs.end(); ++job) {
    const Attempt attempt = worker->run(*job);
    if (attempt.fault()) return Sighting{{jobs.begin(), job + 1}, attempt};
  }
  return std::nullopt;
}

// For a fault that lone runs did not show. If it is neither the job's own nor an invalid call's, it is the device's.
bool Column::is_own_fault(const ChosenProbe& entry, Sighting sighting, const Result& alone) {
  sighting.attempt = beyond(sighting.attempt, alone);
  const Replay again = [&](const std::vector<Job>& jobs) {
    auto met = replay(jobs, entry.use);
    if (met && met->jobs.back().probe == entry.probe.id) met->attempt = beyond(met->attempt, alone);
    return met && met->attempt.fault() == sighting.attempt.fault() ? met : std::nullopt;
  };
  auto [cause, evidence] = diagnose(sighting, entry.use, again);
  if (cause == Cause::chance && is_finding(sighting.attempt.status)) return true;
  if (cause == Cause::used_process && !shortened_one_.test_and_set()) evidence = shortened(evidence, again);
  if (cause != Cause::invalid_call) add_device_finding(entry, evidence, cause);
  return false;
}

// Which probe and case meet such a fault is chance, so the row has the one case.
void Column::add_device_finding(const ChosenProbe& entry, const Sighting& sighting, Cause cause) {
  Result finding = cell_of(entry, {sighting.attempt});
  finding.not_run.clear();
  finding.probe = used_process_probe;
  finding.device = target_.device.id;
  finding.status = *sighting.attempt.fault();
  finding.flaky = cause == Cause::chance;
  for (const Job& job : sighting.jobs) finding.sequence.push_back(job.probe);
  finding.sequence.erase(std::unique(finding.sequence.begin(), finding.sequence.end()), finding.sequence.end());
  finding.detail = fmt::format("{}, as probe {} of its process: {}", finding.sequence.back().text,
                               finding.sequence.size(), finding.detail);
  finding.impact = finding.impact.value_or(sighting.attempt.impact);
  finding.cases = {
      {whole_case, finding.status, *finding.impact, "what a new process gives", finding.detail, finding.flaky}};
  const std::scoped_lock lock(mutex_);
  device_findings_.push_back(finding);
}

// A shared process may have been spoilt, so a lone run says whose fault it was.
Result Column::settle(const ChosenProbe& entry, SharedWorker& shared) {
  const Job job = job_for(entry, Task::probe);
  const auto first = try_shared(entry, job, shared);
  if (first && stands(first->attempt)) return cell_of(entry, {first->attempt});

  std::vector<Attempt> runs;
  for (size_t wanted = method_.repeat; runs.size() < wanted;) {
    Attempt& last = runs.emplace_back(run_alone(entry, job, target_.driver));
    if (first) fill_given_up_cases(last, first->attempt);
    if (last.status == Status::skip || last.blocked_by_known_fault) break;
    if (!owns_setup(entry) && may_have_killed_device(last)) check_health(entry);
    if (const auto why = obstacle()) return {.status = Status::blocked, .detail = *why};
    if (first && disagree(first->attempt, cell_of(entry, {runs[0]}))) {
      wanted = lone_runs_after_disagreement;
      shared = {};
    }
  }
  Result result = cell_of(entry, runs);
  if (!first || result.status == Status::blocked) return result;
  const auto seen = beyond(first->attempt, result).fault();
  const bool is_news = seen && (is_finding(first->attempt.status) || gravity_rank(*seen) < gravity_rank(result.status));
  if (is_news && is_own_fault(entry, *first, result)) {
    runs.push_back(first->attempt);
    return cell_of(entry, runs);
  }
  if (result.status == Status::pass) {
    result.detail = "passed alone three times, but not in a shared process: " + account_of(first->attempt);
  }
  return result;
}

// A device that has died would otherwise cost a timeout, or an accusation, for each probe that is left.
void Column::check_health(const ChosenProbe& last) {
  if (obstacle()) return;
  const ChosenProbe& simplest = setup_.back();
  const Attempt attempt = run_alone(simplest, job_for(simplest, Task::probe), target_.driver);
  const std::scoped_lock lock(mutex_);
  if (attempt.status == Status::pass || obstacle_) return;
  obstacle_ = fmt::format("the device stopped working by the time of {}; {} no longer passes: {}", last.probe.id.text,
                          simplest.probe.id.text, account_of(attempt));
}

// A fix is proven by the unchanged trigger, and by nothing else.
std::optional<Attempt> Column::try_workaround(const ChosenProbe& entry, const Result& finding, SharedWorker& shared) {
  if (entry.probe.fix) {
    Driver fixed = target_.driver;
    fixed.fix = fix_for(entry.probe, finding.impact);
    return fixed.fix ? std::optional(run_alone(entry, job_for(entry, Task::probe), fixed)) : std::nullopt;
  }
  if (entry.written_workaround.empty()) return std::nullopt;
  const Job job = job_for(entry, Task::workaround);
  const auto first = try_shared(entry, job, shared);
  if (first && first->attempt.status == Status::pass) return first->attempt;
  Attempt alone = run_alone(entry, job, target_.driver);
  const bool is_unsteady =
      first && first->attempt.fault() && is_settled(alone.status) && is_own_fault(entry, *first, {});
  return is_unsteady ? first->attempt : alone;
}

void Column::follow_up(const ChosenProbe& entry, Result& finding, SharedWorker& shared) {
  if (const auto attempt = try_workaround(entry, finding, shared)) {
    // One pass proves nothing against a fault that comes and goes.
    if (attempt->status == Status::pass && !finding.flaky) finding.workaround = WorkaroundResult::works;
    if (!is_settled(attempt->status)) finding.workaround = WorkaroundResult::fails;
    if (attempt->status != Status::pass) finding.workaround_detail = account_of(*attempt);
  }
  if (!target_.real_driver.empty()) {
    const Job own = job_for(entry, Task::probe);
    const Job job{.probe = own.probe,
                  .launch = own.launch,
                  .reference_folder = own.reference_folder,
                  .thorough = own.thorough,
                  .cases = own.cases};
    const Attempt real = run_alone(entry, job, {.library = target_.real_driver});
    finding.inherited = std::all_of(finding.cases.begin(), finding.cases.end(), [&](const CaseResult& emulated) {
      const CaseResult* underneath = find_case(real.cases, emulated.id);
      // An emulated device may claim another version, under which the same mismatch is a quirk or is not.
      if (underneath && is_wrong_answer(underneath->status)) return is_wrong_answer(emulated.status);
      return underneath && underneath->status == emulated.status;
    });
  }
}

}  // namespace clq
