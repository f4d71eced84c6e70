#include "case_results.hpp"

#include <algorithm>

namespace clq {

bool is_among(const CaseId& id, const std::vector<CaseId>& ids) {
  return std::find(ids.begin(), ids.end(), id) != ids.end();
}

const CaseResult* find_case(const std::vector<CaseResult>& cases, const CaseId& id) {
  const auto found = std::find_if(cases.begin(), cases.end(), [&](const CaseResult& one) { return one.id == id; });
  return found == cases.end() ? nullptr : &*found;
}

void keep_gravest(std::vector<CaseResult>& kept, const std::vector<CaseResult>& more) {
  std::map<CaseId, size_t> places;
  for (const CaseResult& one : kept) places.emplace(one.id, places.size());
  for (const CaseResult& one : more) {
    const auto [place, is_new] = places.emplace(one.id, kept.size());
    if (is_new) kept.push_back(one);
    if (gravity_rank(one.status) < gravity_rank(kept[place->second].status)) kept[place->second] = one;
  }
}

bool tells_of_cases(const Result& result) { return result.status == Status::pass || !result.cases.empty(); }

Status status_of(const std::vector<CaseResult>& cases) {
  Status gravest = Status::skip;
  for (const CaseResult& one : cases) {
    if (gravity_rank(one.status) < gravity_rank(gravest)) gravest = one.status;
  }
  return gravest;
}

const std::vector<CaseId>& asked_cases(const Result& result, const Probe& probe) {
  if (!result.asked.empty()) return result.asked;
  return probe.default_cases.empty() ? probe.cases : probe.default_cases;
}

bool is_partial(const Result& result, const Probe& probe) {
  if (result.asked.empty() || result.asked == probe.cases) return false;
  const Result unnarrowed;
  const auto& usual = asked_cases(unnarrowed, probe);
  return std::any_of(usual.begin(), usual.end(), [&](const CaseId& id) { return !is_among(id, result.asked); });
}

Reach reach_of(const CaseId& id, const Result& result, const Probe& probe) {
  const auto& asked = asked_cases(result, probe);
  if (id == whole_case ? is_partial(result, probe) : !asked.empty() && !is_among(id, asked)) return Reach::not_asked;
  const auto lists_it = [&](const NotRun& group) { return is_among(id, group.cases); };
  return std::any_of(result.not_run.begin(), result.not_run.end(), lists_it) ? Reach::not_run : Reach::judged;
}

std::string account_of(const CaseResult& finding) {
  return "expected " + finding.expected + ", observed " + finding.observed;
}

}  // namespace clq
