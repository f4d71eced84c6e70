#include "compare.hpp"

#include "case_results.hpp"
#include "catch.hpp"

using namespace clq;

namespace {

const Probe three_cases{.cases = {{"a"}, {"b"}, {"wide"}}, .default_cases = {{"a"}, {"b"}}};

CaseResult failed(const std::string& id, Impact impact = Impact::refusal, Status status = Status::fail) {
  return {{id}, status, impact};
}

CaseResult now_and_then(CaseResult finding) {
  finding.flaky = true;
  return finding;
}

Result with_findings(const std::vector<CaseResult>& cases) {
  return {.status = status_of(cases), .impact = cases.front().impact, .cases = cases};
}

Result only(const std::vector<CaseId>& asked, Result result) {
  result.asked = asked;
  return result;
}

Result skipping(const CaseId& id, Result result) {
  result.not_run = {{"it does not apply", {id}}};
  return result;
}

Result worked_around(WorkaroundResult outcome) {
  Result result = with_findings({failed("a")});
  result.workaround = outcome;
  return result;
}

std::string shifts_between(const Result& before, const Result& after) {
  std::string text;
  for (const Difference& difference : compare({&before, &three_cases}, {&after, &three_cases})) {
    text += text.empty() ? "" : ", ";
    text += (difference.in_case ? difference.in_case->text + " " : "") + std::string(name_of(difference.shift));
  }
  return text;
}

}  // namespace

TEST_CASE("results are compared case by case") {
  const Result passed{.status = Status::pass}, skipped{.status = Status::skip}, blocked{.status = Status::blocked};
  const Result a_fails = with_findings({failed("a")}), without_cases{.status = Status::fail};
  const Result a_is_flaky = with_findings({now_and_then(failed("a"))});
  const struct {
    Result before, after;
    std::string shifts;
  } table[] = {
      {passed, passed, ""},
      {a_fails, a_fails, ""},
      {passed, a_fails, "a found"},
      {a_fails, with_findings({failed("a"), failed("b")}), "b found"},
      {a_fails, with_findings({failed("b")}), "b found, a fixed"},
      {a_fails, passed, "a fixed"},
      {a_fails, with_findings({failed("a", Impact::wrong_result)}), "a graver"},
      {a_fails, with_findings({failed("a", Impact::minor)}), "a milder"},
      {a_is_flaky, with_findings({failed("a", Impact::minor)}), "a incidental"},
      {a_is_flaky, with_findings({failed("a", Impact::crash, Status::crash)}), "a graver"},
      {with_findings({failed("a", Impact::refusal, Status::quirk)}), a_fails, "a graver"},
      {with_findings({failed("a", Impact::invalid_call)}),
       with_findings({failed("a", Impact::invalid_call, Status::crash)}), "a altered"},
      {worked_around(WorkaroundResult::works), worked_around(WorkaroundResult::fails), "workaround-lost"},
      {worked_around(WorkaroundResult::fails), worked_around(WorkaroundResult::works), "incidental"},
      {a_fails, skipping({"a"}, passed), "a lost"},
      {skipping({"a"}, passed), a_fails, "a uncovered"},
      {a_fails, only({{"b"}}, passed), ""},
      {only(three_cases.cases, with_findings({failed("wide")})), passed, ""},
      {passed, only(three_cases.cases, with_findings({failed("wide")})), "wide uncovered"},
      {a_is_flaky, passed, "a not-seen"},
      {a_is_flaky, with_findings({now_and_then(failed("b"))}), "b incidental, a not-seen"},
      {a_is_flaky, with_findings({failed("b")}), "b found, a not-seen"},
      {a_is_flaky, with_findings({now_and_then(failed("b", Impact::wrong_result))}), "b found, a not-seen"},
      {without_cases, with_findings({failed("a"), failed("b")}), ""},
      {without_cases, passed, "fixed"},
      {without_cases, only({{"b"}}, passed), ""},
      {passed, blocked, "blocked"},
      {a_fails, blocked, "lost"},
      {passed, skipped, "lost"},
      {skipped, passed, "gained"},
      {skipped, a_fails, "uncovered"},
      {skipped, blocked, "stalled"},
  };
  for (const auto& row : table) {
    INFO("row " << &row - table);
    CHECK(shifts_between(row.before, row.after) == row.shifts);
  }
}

TEST_CASE("a gate on an impact is red for that class, for graver ones, and for what may hide them") {
  const auto against_baseline = [](Shift shift, std::optional<Status> now, std::optional<Impact> impact) {
    return Result{.baseline = standing_of(shift), .differences = {{.shift = shift, .now = now, .impact = impact}}};
  };
  const struct {
    Result result;
    bool is_red;
  } table[] = {
      {with_findings({failed("a", Impact::wrong_result)}), true},
      {with_findings({failed("a", Impact::refusal, Status::quirk)}), true},
      {with_findings({failed("a", Impact::misreport)}), false},
      {with_findings({failed("a", Impact::invalid_call, Status::crash)}), false},
      {{.status = Status::blocked}, true},
      {against_baseline(Shift::found, Status::crash, Impact::crash), true},
      {against_baseline(Shift::found, Status::fail, Impact::minor), false},
      {against_baseline(Shift::fixed, Status::pass, {}), false},
      {against_baseline(Shift::lost, Status::skip, {}), true},
      {against_baseline(Shift::blocked, Status::blocked, {}), true},
  };
  for (const auto& row : table) {
    INFO("row " << &row - table);
    CHECK(is_red(row.result, Impact::refusal) == row.is_red);
  }
}
