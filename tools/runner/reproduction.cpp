#include "reproduction.hpp"

#include <algorithm>

#include "all_cases.hpp"
#include "case_results.hpp"
#include "cell.hpp"
#include "recording.hpp"
#include "source_program.hpp"

namespace clq {
namespace {

// A CPU driver is the same build whichever processor it names.
bool is_same_build(const Device& here, const Device& affected) {
  const auto build = [](const Device& device) {
    return std::tie(device.platform, device.platform_version, device.driver_version, device.emulated);
  };
  const bool name_may_differ = is_cpu(here) && is_cpu(affected);
  return build(here) == build(affected) && (name_may_differ || here.name == affected.name);
}

const Target* affected_target(const std::vector<Target>& devices, const Device& affected, const Probe& probe) {
  const Target* found = nullptr;
  for (const Target& target : devices) {
    if (!is_same_build(target.device, affected) || (probe.risky && !is_cpu(target.device))) continue;
    if (!found || target.device.id == affected.id) found = &target;
  }
  return found;
}

std::vector<Target> stand_ins(std::vector<Target> devices) {
  std::erase_if(devices, [](const Target& target) { return !is_cpu(target.device) || !target.real_driver.empty(); });
  std::stable_partition(devices.begin(), devices.end(),
                        [](const Target& target) { return identify(target.device).family == Family{"pocl"}; });
  return devices;
}

class Reproduction {
 public:
  Reproduction(const ProbeEntry& entry, const Finding& finding, const std::vector<Target>& devices,
               const Supervision& supervision)
      : entry_(entry),
        cell_(finding.cell()),
        result_(finding.gravest()),
        devices_(devices),
        supervision_(supervision),
        affected_(affected_target(devices, *finding.column->device, entry.probe)) {}

  Reproducer make(const std::optional<CaseId>& id) {
    made_.only_case = id;
    if (!result_.sequence.empty()) {
      made_.why_not_recorded = "the fault needs a process that has done other work";
    } else {
      if (!id && result_.cases.empty()) find_failing_case();
      record();
      if (made_.only_case && made_.trial && made_.trial->is_affected && !made_.trial->failed) try_beside_other_cases();
    }
    if (made_.is_recorded || entry_.probe.suite == Suite::kernels) return made_;
    made_.program = source_program(entry_, made_.only_case.value_or(whole_case));
    made_.has_workaround = !entry_.written_workaround.empty();
    return made_;
  }

 private:
  void find_failing_case() {
    if (affected_) try_on_affected();
    if (made_.only_case) return;
    made_.only_case = case_named_in(result_.detail, entry_.probe);
    made_.case_is_inferred = made_.only_case.has_value();
  }

  void record() {
    if (!made_.only_case) {
      made_.why_not_recorded = "no single case is known to show the finding";
    } else if (affected_) {
      keep(record_case(entry_, *made_.only_case, *affected_, supervision_), *affected_);
      // A recording that was refused need not have run the case, and none has a backtrace.
      const CaseResult* failure = failure_of(*made_.only_case, cell_);
      const bool lacks_backtrace = result_.status == Status::crash && (!failure || failure->backtrace.empty());
      if (!made_.trial || (lacks_backtrace && made_.backtrace.empty())) try_on_affected();
    } else {
      record_on_stand_in(*made_.only_case);
    }
  }

  // Cases may share one program, and a fault may need more of it than its own case makes.
  void try_beside_other_cases() {
    if (entry_.probe.suite == Suite::kernels || entry_.probe.cases.size() == 1) return;
    const Result seen = seen_on_affected(std::nullopt);
    if (!find_case(seen.cases, *made_.only_case)) return;
    made_ = {.why_not_recorded = "the case fails only beside the probe's other cases",
             .trial = Trial{.device = affected_->device, .is_affected = true, .failed = true}};
  }

  void record_on_stand_in(const CaseId& id) {
    made_.why_not_recorded = entry_.probe.risky ? "the reporter's machine has no CPU device, and the probe is risky"
                                                : "the reporter's machine has neither that device nor a CPU device";
    const CaseResult* reported = failure_of(id, cell_);
    for (const Target& target : stand_ins(devices_)) {
      if (!reported) return take_only_the_launch(id, target);
      keep(record_case(entry_, id, target, supervision_, *reported), target);
      if (made_.is_recorded) return;
    }
  }

  // A program from here might show another fault than the matrix's. The kernel and its launch are the same, though.
  void take_only_the_launch(const CaseId& id, const Target& target) {
    made_.why_not_recorded = "the reporter's machine lacks that device, and the matrix does not say how the case fails";
    if (is_wrong_answer(result_.status)) return;
    const Recording recording = record_case(entry_, id, target, supervision_);
    made_.kernel = recording.kernel;
    made_.launch_size = recording.launch_size;
  }

  void keep(const Recording& recording, const Target& target) {
    made_.program = recording.program;
    made_.is_recorded = !recording.program.empty();
    made_.why_not_recorded = recording.why_not;
    made_.has_workaround = recording.has_workaround;
    made_.launch = recording.launch;
    made_.kernel = recording.kernel;
    made_.launch_size = recording.launch_size;
    const bool is_affected = &target == affected_;
    if (made_.is_recorded || (is_affected && recording.failed)) {
      made_.trial = Trial{target.device, is_affected, recording.failed};
    }
  }

  // Of one case, or else of the usual ones.
  Result seen_on_affected(const std::optional<CaseId>& only) const {
    Job job = affected_->job(Task::probe, entry_.probe.id);
    job.launch.file = entry_.launch_file;
    job.thorough = only.has_value();
    job.cases = only ? std::vector{*only} : asked_cases({}, entry_.probe);
    const auto in_new_process = [&](const Job& part) {
      Worker worker(affected_->driver, supervision_);
      return entry_.role == Role::teardown ? worker.run_to_exit(part) : worker.run(part);
    };
    return cell_of(entry_, {run_all_cases(job, in_new_process)});
  }

  // Runs the chosen case, or else the usual ones, of which the gravest to fail is then chosen.
  void try_on_affected() {
    const Result seen = seen_on_affected(made_.only_case);
    if (!made_.trial)
      made_.trial = Trial{.device = affected_->device, .is_affected = true, .failed = !seen.cases.empty()};
    if (seen.cases.empty()) return;
    const CaseResult& gravest = seen.cases.front();
    made_.backtrace = gravest.backtrace;
    if (is_among(gravest.id, entry_.probe.cases)) made_.only_case = gravest.id;
  }

  const ProbeEntry& entry_;
  const Cell& cell_;
  const Result& result_;
  const std::vector<Target>& devices_;
  const Supervision& supervision_;
  const Target* affected_;  // Null if this machine lacks it, or must not run the probe there.
  Reproducer made_;
};

}  // namespace

Reproducer reproduce(const ProbeEntry& entry, const Finding& finding, const std::optional<CaseId>& wanted,
                     const std::vector<Target>& devices, const Supervision& supervision) {
  return Reproduction(entry, finding, devices, supervision).make(choose_case(finding, entry.probe, wanted));
}

}  // namespace clq
