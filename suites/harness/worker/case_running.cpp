#include "case_running.hpp"

#include <set>

#include "tracing.hpp"

namespace clq {
namespace {

using CaseBody = std::function<void()>;

// The part in hand, as the services see it.
std::set<CaseId> chosen_cases;
std::function<void(const CaseId&, const CaseBody&)> case_runner;

struct ProcessSpoilt {};

CaseReport report_of(const CaseId& id, const Mismatch& mismatch, Judging judging) {
  return {{id, judging.status_of(mismatch), mismatch.impact, mismatch.expected, mismatch.observed}, mismatch.log};
}

CaseReport report_of(const CaseId& id, const Skip& skip) {
  return {{.id = id, .status = Status::skip, .observed = skip.reason}};
}

CaseReport try_case(const CaseId& id, const CaseBody& body, Judging judging) {
  try {
    expect_no_error(body);
    return {{id, Status::pass}};
  } catch (const Skip& skip) {
    return report_of(id, skip);
  } catch (const Mismatch& mismatch) {
    return report_of(id, mismatch, judging);
  }
}

}  // namespace

bool is_chosen(const std::string& id) { return chosen_cases.contains({id}); }

void run_case(const std::string& id, const std::function<void()>& body) {
  if (!is_chosen(id)) return;
  enter_case(id);
  case_runner({id}, body);
  enter_case("");
}

void run_trigger(const std::vector<CaseId>& cases, const std::function<void()>& body, Judging judging,
                 const Reporter& report) {
  chosen_cases = {cases.begin(), cases.end()};
  std::set<CaseId> unreported = chosen_cases;
  case_runner = [&](const CaseId& id, const CaseBody& case_body) {
    if (unreported.erase(id) == 0) throw SuiteError("the case " + id.text + " is reached twice");
    const CaseReport ended = try_case(id, case_body, judging);
    report(ended);
    // The whereabouts still name this case, so that a crash in cleaning up after it is its own.
    if (judging.use != Use::valid && is_finding(ended.result.status)) throw ProcessSpoilt{};
  };
  Skip left_out{"the probe does not reach it on this device"};
  try {
    is_chosen(whole_case.text) ? run_case(whole_case.text, body) : expect_no_error(body);
  } catch (const Skip& skip) {
    left_out = skip;
  } catch (const Mismatch& mismatch) {
    return report(report_of(whole_case, mismatch, judging));
  } catch (const ProcessSpoilt&) {
    return;
  }
  for (const CaseId& id : unreported) report(report_of(id, left_out));
}

void run_until_mismatch(const std::vector<CaseId>& cases, const std::function<void()>& body) {
  chosen_cases = {cases.begin(), cases.end()};
  std::optional<Skip> skipped;
  bool one_passed = false;
  case_runner = [&](const CaseId& id, const CaseBody& case_body) {
    try {
      expect_no_error(case_body);
      one_passed = true;
    } catch (const Skip& skip) {
      skipped = skip;
    } catch (Mismatch& mismatch) {
      mismatch.observed += " (case " + id.text + ")";
      throw;
    }
  };
  expect_no_error(body);
  if (skipped && !one_passed) throw Skip(*skipped);
}

}  // namespace clq
