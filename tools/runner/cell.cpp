#include "cell.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "case_results.hpp"

namespace clq {
namespace {

constexpr size_t most_cases_named = 12;

std::vector<CaseResult> findings_among(std::vector<CaseResult> cases) {
  std::erase_if(cases, [](const CaseResult& one) { return !is_finding(one.status); });
  std::stable_sort(cases.begin(), cases.end(), [](const CaseResult& a, const CaseResult& b) {
    return std::tuple(a.impact, gravity_rank(a.status)) < std::tuple(b.impact, gravity_rank(b.status));
  });
  return cases;
}

std::string account_of_cases(const std::vector<CaseResult>& cases) {
  const auto findings = findings_among(cases);
  if (findings.empty()) return status_of(cases) == Status::skip ? cases.front().observed : "";
  const CaseResult& first = findings.front();
  if (findings.size() == 1 && first.id == whole_case) return account_of(first);
  std::vector<std::string> names;
  for (const CaseResult& one : findings) {
    if (names.size() <= most_cases_named) names.push_back(names.size() < most_cases_named ? one.id.text : "...");
  }
  const auto tried = std::count_if(cases.begin(), cases.end(), [](auto& one) { return one.status != Status::skip; });
  return fmt::format("{}: {}; {} of {} cases failed: {}", first.id.text, account_of(first), findings.size(), tried,
                     fmt::join(names, ", "));
}

bool is_invalid(const ProbeEntry& entry, const CaseId& id) {
  if (id == whole_case) return entry.use == Use::invalid;
  return is_among(id, entry.invalid_cases);
}

// A run that never reached the case says nothing of it, but every run reaches the probe as a whole.
bool is_flaky(const CaseResult& finding, const std::vector<Attempt>& runs) {
  return std::any_of(runs.begin(), runs.end(), [&](const Attempt& run) {
    const CaseResult* ended = find_case(run.cases, finding.id);
    return ended ? ended->status != finding.status : finding.id == whole_case;
  });
}

std::vector<NotRun> skips_by_reason(const std::vector<CaseResult>& cases) {
  std::map<std::string, std::vector<CaseId>> skipped;
  for (const CaseResult& one : cases) {
    if (one.status == Status::skip) skipped[one.observed].push_back(one.id);
  }
  std::vector<NotRun> groups;
  groups.reserve(skipped.size());
  for (auto& [reason, ids] : skipped) groups.push_back({reason, std::move(ids)});
  return groups;
}

}  // namespace

std::string account_of(const Attempt& attempt) {
  std::vector<std::string> parts{attempt.cases.empty() ? attempt.detail : account_of_cases(attempt.cases)};
  parts.insert(parts.end(), attempt.notes.begin(), attempt.notes.end());
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, "; "));
}

Result cell_of(const ProbeEntry& entry, const std::vector<Attempt>& runs) {
  Attempt gravest = *std::min_element(runs.begin(), runs.end(), [](const Attempt& a, const Attempt& b) {
    return gravity_rank(a.status) < gravity_rank(b.status);
  });
  if (!gravest.cases.empty()) {
    gravest.cases.clear();
    for (const Attempt& run : runs) keep_gravest(gravest.cases, run.cases);
  }
  for (CaseResult& one : gravest.cases) {
    one.flaky |= is_finding(one.status) && is_flaky(one, runs);
    if (is_invalid(entry, one.id)) one.impact = Impact::invalid_call;
  }
  Result result{.status = gravest.status,
                .detail = account_of(gravest),
                .seconds = gravest.seconds,
                .log = gravest.log,
                .pictures = gravest.pictures,
                .cases = findings_among(gravest.cases)};
  if (result.status != Status::skip) result.not_run = skips_by_reason(gravest.cases);
  if (!result.cases.empty()) result.impact = result.cases.front().impact;
  const size_t alike = std::count_if(runs.begin(), runs.end(), [&](auto& run) { return run.status == result.status; });
  if (alike != runs.size()) result.detail += fmt::format(" (in {} of {} runs)", alike, runs.size());
  result.flaky = alike != runs.size() ||
                 std::any_of(result.cases.begin(), result.cases.end(), [](auto& one) { return one.flaky; });
  return result;
}

Attempt beyond(Attempt attempt, const Result& cell) {
  if (attempt.cases.empty()) return attempt;
  for (CaseResult& one : attempt.cases) {
    const CaseResult* shown = find_case(cell.cases, one.id);
    Status known = shown ? shown->status : Status::pass;
    // A fault outside the cases may since have been traced to some of them.
    if (one.id == whole_case) known = cell.status;
    if (is_finding(one.status) && gravity_rank(known) <= gravity_rank(one.status)) one.status = Status::pass;
  }
  attempt.status = status_of(attempt.cases);
  return attempt;
}

}  // namespace clq
