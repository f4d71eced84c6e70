// The checks of a probe. The first that does not hold ends the case or the part that it is in. Each kind of check knows
// what its failure does to a valid program, which is the finding's impact.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "bindings.hpp"
#include "enums.hpp"
#include "error_names.hpp"
#include "recorder.hpp"
#include "services.hpp"
#include "text_of.hpp"

namespace clq {

struct Mismatch {
  Impact impact = Impact::wrong_result;
  std::string expected;
  std::string observed;
  std::string log;
  bool required = true;  // By the specification, if the probe's rule is.

  std::string detail() const { return "expected " + expected + ", observed " + observed; }
};

struct Skip {
  std::string reason;
};

inline void skip_unless(bool applies, const std::string& reason) {
  if (!applies) throw Skip{reason};
  if (recorder) recorder->not_skipped(reason);
}

inline void expect_with(Impact impact, bool holds, const std::string& expected, const std::string& observed,
                        const std::string& log = "") {
  if (recorder) recorder->bare_check(holds);
  if (!holds) throw Mismatch{impact, expected, observed, log};
}

// For what a program computes, stores or is made to do.
inline void expect(bool holds, const std::string& expected, const std::string& observed, const std::string& log = "") {
  expect_with(Impact::wrong_result, holds, expected, observed, log);
}

// For something without which a program would wait for ever.
inline void expect_progress(bool holds, const std::string& expected, const std::string& observed) {
  expect_with(Impact::crash, holds, expected, observed);
}

// For whether something valid is let through.
inline void expect_accepted(bool holds, const std::string& expected, const std::string& observed,
                            const std::string& log = "") {
  expect_with(Impact::refusal, holds, expected, observed, log);
}

// For what a query, an event, a log or a predefined macro says.
inline void expect_truthful(bool holds, const std::string& expected, const std::string& observed,
                            const std::string& log = "") {
  expect_with(Impact::misreport, holds, expected, observed, log);
}

// For what few programs would notice: the sign of a zero, an error just past its bound, a core that spins.
inline void expect_nicety(bool holds, const std::string& expected, const std::string& observed) {
  expect_with(Impact::minor, holds, expected, observed);
}

template <class T>
void expect_equal(const std::string& what, const T& observed, const std::type_identity_t<T>& expected) {
  const Checking checking({what, number_type<T>(), &observed, &expected});
  if (!(observed == expected)) expect(false, text(what, " to be ", expected), text(observed));
}

// As `expect_equal`, for the answer to a query.
template <class T>
void expect_answer(const std::string& what, const T& observed, const std::type_identity_t<T>& expected) {
  const Checking checking({what, number_type<T>(), &observed, &expected});
  if (!(observed == expected)) expect_truthful(false, text(what, " to be ", expected), text(observed));
}

// For the answer to a query, such as "a row pitch".
template <class T>
void expect_at_least(const T& observed, const std::type_identity_t<T>& least, const std::string& what = "") {
  const Checking checking({.what = "the answer", .type = number_type<T>(), .observed = &observed, .lowest = &least});
  expect_truthful(observed >= least, text(what, what.empty() ? "" : " of ", "at least ", least), text(observed));
}

// Names the first element that differs, and counts the others.
template <class T>
void expect_values(const std::string& what, const std::vector<T>& observed, const std::vector<T>& expected) {
  Comparison comparison;
  if constexpr (number_type<T>().bytes > 0) {
    const size_t count = observed.size() == expected.size() ? expected.size() : 0;
    comparison = {what, number_type<T>(), observed.data(), expected.data(), count};
  }
  const Checking checking(comparison);
  expect_equal("the size of " + what, observed.size(), expected.size());
  std::vector<size_t> wrong;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (!(observed[i] == expected[i])) wrong.push_back(i);
  }
  if (wrong.empty()) return;
  const size_t first = wrong.front();
  expect(false, text(what, "[", first, "] to be ", expected[first]),
         text(observed[first], " (", wrong.size(), " of ", expected.size(), " differ)"));
}

// When several errors' conditions hold, a driver may return any of them: list them all.
inline void expect_code(const std::string& what, cl_int observed, const std::vector<cl_int>& allowed,
                        const std::string& log = "") {
  const Checking checking(what, observed, allowed);
  const auto allows = [&](cl_int code) { return std::find(allowed.begin(), allowed.end(), code) != allowed.end(); };
  if (allows(observed)) return;
  std::string names;
  for (const cl_int code : allowed) names += (names.empty() ? "" : " or ") + error_name(code);
  throw Mismatch{allows(CL_SUCCESS) ? Impact::refusal : Impact::misreport, names + " from " + what,
                 error_name(observed), log};
}

inline void expect_success(const std::string& what, cl_int observed, const std::string& log = "") {
  expect_code(what, observed, {CL_SUCCESS}, log);
}

// Where any error will do. `expected` says so in the probe's own words.
inline void expect_error(const std::string& call, cl_int observed, const std::string& expected) {
  const Checking checking(call, observed, {});
  expect_truthful(observed != CL_SUCCESS, expected, "CL_SUCCESS");
}

// The error code with which some calls end: the one that they return, or that the C++ bindings throw.
template <class Calls>
cl_int code_of(const Calls& calls, const std::vector<cl_int>& due = {}) {
  const Attempting attempting(due);
  try {
    if constexpr (std::is_same_v<decltype(calls()), cl_int>) return calls();
    calls();
  } catch (const cl::Error& error) {
    return error.err();
  }
  return CL_SUCCESS;
}

// Runs `calls`, and takes an OpenCL error that they do not handle as a check that did not hold.
inline void expect_no_error(const std::function<void()>& calls) {
  try {
    calls();
  } catch (const cl::Error& error) {
    expect_success(error.what(), error.err());
  }
}

// For what a conformance probe asks beyond the specification: a mismatch there is a `quirk`. It comes last in its case,
// so that it cannot hide a `fail`.
inline void not_required(const std::function<void()>& checks) {
  try {
    expect_no_error(checks);
  } catch (Mismatch& mismatch) {
    mismatch.required = false;
    throw;
  }
}

inline void required_if(bool is_duty, const std::function<void()>& checks) {
  if (is_duty) return checks();
  not_required(checks);
}

}  // namespace clq
