#include "recording.hpp"

#include <fmt/format.h>

#include "case_results.hpp"
#include "function_text.hpp"
#include "launch_file.hpp"
#include "program_text.hpp"
#include "traced_launch.hpp"

namespace clq {
namespace {

struct TracedRun {
  Attempt attempt;
  Trace trace;
};

class CaseRecorder {
 public:
  CaseRecorder(const ProbeEntry& probe, const CaseId& id, const Target& target, const Supervision& supervision)
      : probe_(probe), id_(id), target_(target), supervision_(supervision) {}

  void record(const std::optional<CaseResult>& reported, Recording& recording) const {
    if (probe_.role == Role::teardown) throw Unrecordable("it is about the end of the process");
    const TracedRun run = traced(Task::probe, reported);
    recording.kernel = last_source(run.trace);
    recording.launch_size = last_launch_size(run.trace);
    const std::optional<CaseResult> met = finding_in(run.attempt);
    recording.failed = met.has_value();
    if (!run.trace.obstacle.empty()) throw Unrecordable(run.trace.obstacle);
    if (!met && run.attempt.status != Status::pass) throw Unrecordable("it does not run on this device");
    if (!met && !reported) throw Unrecordable("its calls alone do not show the fault");
    if (met && reported && !is_same_fault(*met, *reported))
      throw Unrecordable("it fails in another way on this device");

    const CaseResult& finding = met ? *met : *reported;
    ProgramParts parts{probe_.probe, finding,
                       script_of(run.trace, met ? Witness::met_it : Witness::passed, finding, use())};
    parts.was_met = met.has_value();
    add_workaround(parts);
    recording.program = program_text(parts);
    recording.has_workaround = !parts.workaround_body.empty();
    const auto launch = use() == Use::valid ? launch_of(parts.trigger, probe_.probe, id_) : std::nullopt;
    if (launch) recording.launch = launch_text(*launch);
  }

 private:
  Use use() const {
    return is_among(id_, probe_.invalid_cases) || probe_.use == Use::spoiling ? probe_.use : Use::valid;
  }

  TracedRun traced(Task task, const std::optional<CaseResult>& sought) const {
    Job job = target_.job(task, probe_.probe.id);
    if (is_among(id_, probe_.probe.cases)) job.cases = {id_};
    job.launch.file = probe_.launch_file;
    job.thorough = true;
    job.trace_file = (supervision_.scratch.new_folder() / "trace").string();
    if (sought) job.sought = fmt::format("expected {}, observed {}", sought->expected, sought->observed);
    return {Worker(target_.driver, supervision_).run(job), read_trace(job.trace_file)};
  }

  // Work that a probe's cases share fails as `whole_case`.
  std::optional<CaseResult> finding_in(const Attempt& attempt) const {
    for (CaseResult result : attempt.cases) {
      if (!is_finding(result.status)) continue;
      result.id = id_;
      return result;
    }
    return std::nullopt;
  }

  static bool is_same_fault(const CaseResult& met, const CaseResult& reported) {
    return met.expected == reported.expected && (is_wrong_answer(met.status) || met.observed == reported.observed);
  }

  void add_workaround(ProgramParts& parts) const {
    parts.why_no_workaround = "the probe has no workaround";
    parts.workaround = probe_.written_workaround;
    if (parts.workaround.empty()) return;
    try {
      const TracedRun run = traced(Task::workaround, parts.finding);
      if (run.attempt.status != Status::pass) throw Unrecordable("it does not pass on the device that was recorded");
      parts.workaround_body = function_body(script_of(run.trace, Witness::workaround, parts.finding, Use::valid));
    } catch (const Unrecordable& why) {
      parts.why_no_workaround = fmt::format("the workaround is not in this program, as {}", why.what());
    }
  }

  const ProbeEntry& probe_;
  const CaseId& id_;
  const Target& target_;
  const Supervision& supervision_;
};

}  // namespace

Recording record_case(const ProbeEntry& probe, const CaseId& id, const Target& target, const Supervision& supervision,
                      const std::optional<CaseResult>& reported) {
  Recording recording;
  try {
    CaseRecorder(probe, id, target, supervision).record(reported, recording);
  } catch (const Unrecordable& why) {
    recording.why_not = why.what();
  }
  return recording;
}

}  // namespace clq
