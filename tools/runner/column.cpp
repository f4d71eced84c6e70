#include "column.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "catalogue.hpp"

namespace clq {
namespace {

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

// Lone runs that disagree are flaky, and the cell shows the one with most to say.
Result cell_of(const std::vector<Attempt>& lone_runs) {
  const auto weight = [](const Attempt& run) { return is_finding(run.status) ? 2 : is_settled(run.status) ? 0 : 1; };
  Result result = cell_of(*std::max_element(lone_runs.begin(), lone_runs.end(),
                                            [&](const auto& a, const auto& b) { return weight(a) < weight(b); }));
  const size_t alike =
      std::count_if(lone_runs.begin(), lone_runs.end(), [&](const auto& run) { return run.status == result.status; });
  result.flaky = alike != lone_runs.size();
  if (result.flaky) result.detail += fmt::format(" (in {} of {} runs)", alike, lone_runs.size());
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
  auto figures = run_alone(entry, job_for(entry, Task::probe), target_.driver).figures;
  for (auto& figure : figures) figure.device = target_.device.id;
  return figures;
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

// Only good news counts from here.
std::optional<Attempt> Column::try_shared(const ProbeEntry& entry, const Job& job, SharedWorker& shared) const {
  if (method_.isolate || method_.repeat > 1 || entry.role == Role::teardown) return std::nullopt;
  if (!shared) shared = std::make_unique<Worker>(target_.driver, supervision_, Patience::usual, target_.device.id);
  Attempt attempt = shared->run(job);
  // A GPU's driver makes contexts one at a time for all processes, so a worker is not given up for a wrong answer.
  if (!is_settled(attempt.status) && !attempt.blocked_by_known_fault && !is_wrong_answer(attempt.status)) {
    shared.reset();
  }
  return attempt;
}

// On a CPU, readying the compiler is most of what a new process costs, so the shared worker compiles and the lone one
// uses its cache. A spoilt compiler could mislead both, which is why this is only for what a baseline has vouched for.
std::optional<Attempt> Column::reproduce(const ProbeEntry& entry, const Job& job, SharedWorker& shared) const {
  const auto first = try_shared(entry, job, shared);
  if (!first || !is_wrong_answer(first->status)) return std::nullopt;
  const Attempt lone = Worker(target_.driver, supervision_, Patience::doubled, target_.device.id).run(job);
  return lone.status == first->status ? std::optional(lone) : std::nullopt;
}

// An earlier probe may have spoilt a shared process, so only a lone run can accuse a driver. A foreseen finding starts
// there.
Result Column::settle(const ProbeEntry& entry, SharedWorker& shared, Foresight foresight) {
  const Job job = job_for(entry, Task::probe);
  if (foresight == Foresight::known_wrong_answer && is_cpu(target_.device)) {
    if (const auto again = reproduce(entry, job, shared)) return cell_of(*again);
  }
  const bool no_finding_foreseen = foresight == Foresight::none || foresight == Foresight::skip;
  const auto first = no_finding_foreseen ? try_shared(entry, job, shared) : std::nullopt;
  if (first && stands(*first, foresight)) return cell_of(*first);

  std::vector<Attempt> lone_runs;
  for (size_t wanted = method_.repeat; lone_runs.size() < wanted;) {
    const Attempt& last = lone_runs.emplace_back(run_alone(entry, job, target_.driver));
    if (last.status == Status::skip || last.blocked_by_known_fault) break;
    if (!owns_setup(entry) && last.status == Status::timeout) check_health(entry, &shared);
    if (!owns_setup(entry) && last.status == Status::blocked) check_health(entry, nullptr);
    if (const auto why = obstacle()) return {.status = Status::blocked, .detail = *why};
    if (first && first->status != lone_runs[0].status) {
      wanted = 3;
      shared.reset();
    }
  }
  Result result = cell_of(lone_runs);
  if (first && result.status == Status::pass) {
    result.detail = "passed alone three times, but not after other probes in one process: " + first->detail;
  }
  return result;
}

// A device that has died would otherwise cost a timeout, or an accusation, for each probe that is left. An old
// context may outlive the making of new ones, so a shared worker cannot vouch for the device after a blocked probe.
void Column::check_health(const ProbeEntry& last, SharedWorker* shared) {
  if (obstacle()) return;
  const ProbeEntry& simplest = setup_.back();
  const Job job = job_for(simplest, Task::probe);
  if (shared && try_shared(simplest, job, *shared).value_or(Attempt{}).status == Status::pass) return;
  const Attempt attempt = run_alone(simplest, job, target_.driver);
  const std::scoped_lock lock(mutex_);
  if (attempt.status == Status::pass || obstacle_) return;
  obstacle_ = fmt::format("the device stopped working by the time of {}; {} no longer passes: {}", last.probe.id.text,
                          simplest.probe.id.text, attempt.detail);
}

// Like a probe, a workaround may pass in the shared process, but fails only in its own.
void Column::follow_up(const ProbeEntry& entry, Result& finding, SharedWorker& shared) const {
  if (entry.probe.workaround) {
    const Job job = job_for(entry, Task::workaround);
    Attempt attempt = try_shared(entry, job, shared).value_or(Attempt{});
    if (!is_settled(attempt.status)) attempt = run_alone(entry, job, target_.driver);
    if (attempt.status != Status::skip) {
      finding.workaround = attempt.status == Status::pass ? WorkaroundResult::works : WorkaroundResult::fails;
    }
    if (attempt.status != Status::pass) finding.workaround_detail = attempt.detail;
  }
  if (target_.device.emulated) {
    const Job job{.probe = entry.probe.id, .reference_folder = job_for(entry, Task::probe).reference_folder};
    finding.inherited = run_alone(entry, job, {.library = target_.real_driver}).status == finding.status;
  }
}

}  // namespace clq
