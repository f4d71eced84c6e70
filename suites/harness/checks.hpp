// The checks of a probe. The first that does not hold ends the part that it is in; `Cases` goes on instead.
#pragma once

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "bindings.hpp"
#include "error_names.hpp"
#include "services.hpp"
#include "text_of.hpp"

namespace clq {

struct Mismatch {
  std::string detail;
  std::string log;
  bool required = true;  // By the specification, if the probe's rule is.
};

struct Skip {
  std::string reason;
};

inline void skip_unless(bool applies, const std::string& reason) {
  if (!applies) throw Skip{reason};
}

inline void expect(bool holds, const std::string& expected, const std::string& observed, const std::string& log = "") {
  if (!holds) throw Mismatch{"expected " + expected + ", observed " + observed, log};
}

template <class T>
void expect_equal(const std::string& what, const T& observed, const std::type_identity_t<T>& expected) {
  if (!(observed == expected)) expect(false, text(what, " to be ", expected), text(observed));
}

// Names the first element that differs, and counts the others.
template <class T>
void expect_values(const std::string& what, const std::vector<T>& observed, const std::vector<T>& expected) {
  expect_equal("the size of " + what, observed.size(), expected.size());
  size_t wrong = 0, first = 0;
  for (size_t i = expected.size(); i-- > 0;) {
    if (!(observed[i] == expected[i])) first = i, ++wrong;
  }
  if (wrong == 0) return;
  expect(false, text(what, "[", first, "] to be ", expected[first]),
         text(observed[first], " (", wrong, " of ", expected.size(), " differ)"));
}

// When several errors' conditions hold, a driver may return any of them: list them all.
inline void expect_code(const std::string& what, cl_int observed, const std::vector<cl_int>& allowed) {
  std::string names;
  for (const cl_int code : allowed) names += (names.empty() ? "" : " or ") + error_name(code);
  expect(std::count(allowed.begin(), allowed.end(), observed) > 0, names + " from " + what, error_name(observed));
}

inline void expect_success(const std::string& what, cl_int observed) { expect_code(what, observed, {CL_SUCCESS}); }

// The error code with which some calls of the C++ bindings end.
inline cl_int code_of(const std::function<void()>& calls) {
  try {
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

// For the part of a conformance probe that the specification leaves open: a mismatch there is a `quirk`. It comes last,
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

// One question asked of many cases. Ends in `expect_all_held`, which names the cases that failed.
struct Cases {
  std::vector<std::string> failed;
  Mismatch first;
  size_t tried = 0;

  // A case that skips is not counted.
  void check(const std::string& name, const std::function<void()>& body) {
    begin_case(name);
    try {
      expect_no_error(body);
    } catch (const Skip&) {
      --tried;
    } catch (const Mismatch& mismatch) {
      if (failed.empty()) first = mismatch;
      failed.push_back(name);
    }
    ++tried;
    begin_case("");
  }

  void expect_all_held() const {
    skip_unless(tried > 0, "none of the cases applies to the device");
    if (failed.empty()) return;
    std::string names;
    for (const auto& name : failed) names += (names.empty() ? "" : ", ") + name;
    throw Mismatch{text(failed[0], ": ", first.detail, "; ", failed.size(), " of ", tried, " cases failed: ", names),
                   first.log};
  }
};

}  // namespace clq
