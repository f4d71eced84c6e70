// What follows from the cases of a result.
#pragma once

#include <tuple>

#include "model.hpp"

namespace clq {

// Sorts the gravest first: by impact, then by status. Findings from before there were impacts come after the others.
inline auto gravity_of(const Result& result) {
  return std::tuple(!result.impact, result.impact, gravity_rank(result.status));
}

bool is_among(const CaseId& id, const std::vector<CaseId>& ids);

// Null if that case is not among them.
const CaseResult* find_case(const std::vector<CaseResult>& cases, const CaseId& id);

// Adds the cases that are new, and takes the graver result of each that is not.
void keep_gravest(std::vector<CaseResult>& kept, const std::vector<CaseResult>& more);

// Whether it tells of each case. A blocked or skipped result does not, nor a finding from before there were cases.
bool tells_of_cases(const Result& result);

// The gravest status of any, where a pass stands before a skip.
Status status_of(const std::vector<CaseResult>& cases);

// The cases that a result was to run.
const std::vector<CaseId>& asked_cases(const Result& result, const Probe& probe);

enum class Reach { not_asked, not_run, judged };

// How far a result got with a case. One from before there were cases has judged them all.
Reach reach_of(const CaseId& id, const Result& result, const Probe& probe);

// Whether --case left out some of the probe's default cases, so that a pass says little.
bool is_partial(const Result& result, const Probe& probe);

// "expected 1, observed 2".
std::string account_of(const CaseResult& finding);

}  // namespace clq
