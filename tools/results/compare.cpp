#include "compare.hpp"

#include <algorithm>

#include "case_results.hpp"

namespace clq {
namespace {

// Of a probe, or of one of its cases.
struct State {
  std::optional<Status> status;
  std::optional<Impact> impact;
  bool flaky = false;

  bool has_finding() const { return status && is_finding(*status); }
  bool has_verdict() const { return has_finding() || status == Status::pass; }
};

std::optional<Shift> shift_between_findings(const State& before, const State& after) {
  const bool both_have_impact = before.impact && after.impact;
  if (both_have_impact && after.impact < before.impact) return Shift::graver;
  if (before.status == Status::quirk && after.status != Status::quirk) return Shift::graver;
  const bool is_milder = both_have_impact && after.impact != before.impact;
  // A spoilt heap gives a wrong value in one process, and a crash in the next.
  if (before.flaky && is_milder) return Shift::incidental;
  if (before.status != after.status) return Shift::altered;
  if (is_milder) return Shift::milder;
  return before.flaky == after.flaky ? std::nullopt : std::optional(Shift::incidental);
}

std::optional<Shift> shift_between(const State& before, const State& after) {
  if (after.has_finding()) {
    if (before.has_finding()) return shift_between_findings(before, after);
    return before.has_verdict() ? Shift::found : Shift::uncovered;
  }
  if (before.status == after.status) return std::nullopt;
  if (after.status == Status::pass) {
    if (!before.has_finding()) return Shift::gained;
    // A fault that comes and goes is not shown to be fixed by one pass.
    return before.flaky || after.flaky ? Shift::not_seen : Shift::fixed;
  }
  if (before.status == Status::pass && after.status == Status::blocked) return Shift::blocked;
  return before.has_verdict() ? Shift::lost : Shift::stalled;
}

State state_of(const Result* result) { return result ? State{result->status, result->impact, result->flaky} : State{}; }

State state_of(const CaseId& id, Measured measured) {
  if (const CaseResult* finding = find_case(measured.result->cases, id)) {
    return {finding->status, finding->impact, finding->flaky};
  }
  return reach_of(id, *measured.result, *measured.probe) == Reach::judged ? State{Status::pass} : State{};
}

bool has_cases(const Result* result) { return result && tells_of_cases(*result); }

// A fault that strikes at random does so in another case each time.
bool is_same_random_fault(const Result& before, const CaseResult& now) {
  const auto is_alike = [&](const CaseResult& then) {
    return then.flaky && then.status == now.status && then.impact <= now.impact;
  };
  return now.flaky && std::any_of(before.cases.begin(), before.cases.end(), is_alike);
}

}  // namespace

std::vector<Difference> compare(Measured before, Measured after) {
  std::vector<Difference> differences;
  const auto add = [&](std::optional<CaseId> id, const State& was, const State& now, std::optional<Shift> shift) {
    if (shift) differences.push_back({*shift, std::move(id), was.status, now.status, was.impact, now.impact});
  };
  const State was = state_of(before.result), now = state_of(after.result);

  if (has_cases(before.result) && has_cases(after.result)) {
    for (const CaseResult& finding : after.result->cases) {
      const State earlier = state_of(finding.id, before), later = state_of(finding.id, after);
      const bool has_moved = !earlier.has_finding() && is_same_random_fault(*before.result, finding);
      add(finding.id, earlier, later, has_moved ? Shift::incidental : shift_between(earlier, later));
    }
    for (const CaseResult& finding : before.result->cases) {
      if (find_case(after.result->cases, finding.id)) continue;
      if (reach_of(finding.id, *after.result, *after.probe) == Reach::not_asked) continue;
      const State earlier = state_of(finding.id, before), later = state_of(finding.id, after);
      add(finding.id, earlier, later, shift_between(earlier, later));
    }
  } else if (!was.has_verdict() && now.has_finding() && !after.result->sequence.empty()) {
    // A run that lacks this row met no such fault.
    add({}, was, now, Shift::found);
  } else if (!(was.has_finding() && now.status == Status::pass && is_partial(*after.result, *after.probe))) {
    add({}, was, now, shift_between(was, now));
  }

  if (was.has_finding() && now.has_finding() && before.result->workaround != after.result->workaround) {
    // Applications depend on the workaround, so losing it breaks them as a new finding would.
    const bool is_lost =
        before.result->workaround == WorkaroundResult::works && after.result->workaround == WorkaroundResult::fails;
    add({}, was, now, is_lost ? Shift::workaround_lost : Shift::incidental);
  }
  std::stable_sort(differences.begin(), differences.end(), [](const Difference& a, const Difference& b) {
    return std::tuple(change_of(a.shift), !a.impact, a.impact) < std::tuple(change_of(b.shift), !b.impact, b.impact);
  });
  return differences;
}

Change change_of(Shift shift) {
  switch (shift) {
    case Shift::found:
    case Shift::graver:
    case Shift::workaround_lost:
    case Shift::blocked:
      return Change::regressed;
    case Shift::fixed:
      return Change::fixed;
    case Shift::lost:
      return Change::no_longer_run;
    case Shift::uncovered:
    case Shift::gained:
      return Change::newly_run;
    default:
      return Change::changed;
  }
}

Standing standing_of(Shift shift) {
  switch (shift) {
    case Shift::found:
    case Shift::uncovered:
    case Shift::graver:
    case Shift::workaround_lost:
    case Shift::altered:
      return Standing::newly_found;
    case Shift::fixed:
      return Standing::fixed;
    case Shift::not_seen:
      return Standing::flaky;
    case Shift::incidental:
      return Standing::known;
    default:
      return Standing::changed;
  }
}

bool is_red(const Result& result, std::optional<Impact> fail_on) {
  if (!fail_on) return result.baseline ? is_difference(*result.baseline) : fails_strict(result);
  if (!result.baseline) return result.status == Status::blocked || (result.impact && result.impact <= fail_on);
  return std::any_of(result.differences.begin(), result.differences.end(), [&](const Difference& difference) {
    if (standing_of(difference.shift) == Standing::newly_found) return difference.impact <= fail_on;
    return difference.shift == Shift::lost || difference.now == Status::blocked;
  });
}

}  // namespace clq
