// Compares each lane of a case's results with the host's, and reports the gravest that is wrong.
#pragma once

#include <cerrno>
#include <cfenv>
#include <tuple>

#include "sweep_formulas.hpp"
#include "sweep_samples.hpp"

namespace clq {

// A case as one device runs it. It is a copy, which a probe may adjust.
struct SweepTrial {
  std::string id;
  Formula formula;
  LaneType type;
  LaneType result;
  int width = 1;
  std::string operands;  // Those of "xyz" that the formula uses.
  bool zeros_have_signs = true;
  bool nan_operand_is_duty = true;  // Otherwise a wrong result for a NaN in x is only a quirk.
};

inline std::string spelled(const SweepTrial& trial, const std::string& code) {
  std::string out;
  for (const char letter : code) {
    if (letter == '@') {
      out += trial.type.spelling;
    } else if (letter == '#') {
      out += width_suffix(trial.width);
    } else {
      out += letter;
    }
  }
  return out;
}

// In order of gravity.
enum class LaneFault { none, not_required, minor, wrong };

struct LaneVerdict {
  LaneFault fault = LaneFault::none;
  Exact ulps_off = 0;  // For an integer, the difference.

  bool operator<(const LaneVerdict& other) const {
    return std::tie(fault, ulps_off) < std::tie(other.fault, other.ulps_off);
  }
};

// For a finite result of a floating-point type, and an observed number that is not the nearest to it.
inline LaneVerdict judge_inexact(const SweepTrial& trial, Exact exact, Exact observed) {
  constexpr double host_margin = 1.001;  // The host's result has a last bit too.
  constexpr int last_bits_in_ulps = 4;
  const LaneType& type = trial.result;
  const Exact ulp = type.ulp_at(exact);
  const Exact allowed = trial.formula.absolute_error + trial.formula.ulps * host_margin * ulp;
  if (type.may_flush && observed == 0 && std::abs(exact) - allowed < type.least_normal()) return {};

  const Exact overflow = std::ldexp(Exact(2), type.top_exponent());  // What an infinity counts as.
  const Exact error = std::abs(std::clamp(observed, -overflow, overflow) - exact);
  if (error <= allowed) return {};
  const bool is_just_past_bound = error <= 2 * allowed;
  const bool is_denormal = exact != 0 && exact != either_zero && std::abs(exact) < type.least_normal();
  const bool is_in_last_bits = is_denormal && error <= last_bits_in_ulps * ulp;
  return {is_just_past_bound || is_in_last_bits ? LaneFault::minor : LaneFault::wrong, error / ulp};
}

inline LaneVerdict judge_value(const SweepTrial& trial, Exact exact, Exact observed) {
  if (exact == any_result || (std::isnan(exact) && std::isnan(observed))) return {};
  if (std::isnan(exact) || std::isnan(observed)) return {LaneFault::wrong, INFINITY};
  const Exact nearest = nearest_in(trial.result, exact);
  if (observed == nearest) {
    const bool sign_counts = exact == 0 && trial.result.is_real() && trial.zeros_have_signs;
    if (sign_counts && std::signbit(observed) != std::signbit(exact)) return {LaneFault::minor};
    return {};
  }
  if (!trial.result.is_real() || std::isinf(exact)) return {LaneFault::wrong, std::abs(observed - nearest)};
  return judge_inexact(trial, exact, observed);
}

// Apple's functions tell of an underflow only by the processor's flag.
inline bool underflow_sets_errno() {
  static const bool sets_it = [] {
    const volatile Exact far_below_zero = -1e6;
    errno = 0;
    return std::exp(far_below_zero) == 0 && errno == ERANGE;
  }();
  return sets_it;
}

inline Exact host_result(const SweepTrial& trial, const Lane& lane) {
  const bool goes_by_errno = underflow_sets_errno();
  errno = 0;
  if (!goes_by_errno) std::feclearexcept(FE_UNDERFLOW);
  const Exact exact = trial.formula.exact(lane);
  const bool has_underflowed = goes_by_errno ? errno == ERANGE : std::fetestexcept(FE_UNDERFLOW) != 0;
  return exact == 0 && has_underflowed && trial.result.is_real() ? either_zero : exact;
}

// A vector of three is as large as one of four.
inline size_t lanes_stored(int width) { return width == 3 ? 4 : width; }

inline Exact operand_at(const SweepTrial& trial, const std::vector<char>& operands, char name, size_t place) {
  const size_t array = name - 'x';
  return trial.type.load(&operands[(array * sweep_samples + place) * trial.type.bytes]);
}

// Every lane of the work-item that has this place, since a lane can be wrong on account of its neighbours.
inline std::string shown_input(const SweepTrial& trial, const std::vector<char>& operands, size_t place) {
  const size_t first = place - place % lanes_stored(trial.width);
  std::string shown;
  for (const char name : trial.operands) {
    std::string lanes;
    for (int lane = 0; lane < trial.width; ++lane) {
      if (lane > 0) lanes += ", ";
      lanes += trial.type.show(operand_at(trial, operands, name, first + lane));
    }
    if (!shown.empty()) shown += ", ";
    shown += text(name, " = ", trial.width > 1 ? "(" + lanes + ")" : lanes);
  }
  return trial.type.name + width_suffix(trial.width) + " " + shown;
}

inline std::string shown_result(const SweepTrial& trial, Exact exact) {
  std::string shown = trial.result.show(nearest_in(trial.result, exact));
  if (!std::isfinite(exact)) return shown;
  if (trial.formula.ulps > 0) shown += text(" within ", trial.formula.ulps, " ulp");
  if (trial.formula.absolute_error > 0) shown += text(" within ", float(trial.formula.absolute_error));
  return shown;
}

struct WrongLane {
  LaneVerdict verdict;
  size_t place = 0;
  Exact exact = 0;
  Exact observed = 0;
  int count = 0;  // Of all the wrong lanes of its case.
};

inline void report_lane(const SweepTrial& trial, const std::vector<char>& operands, const WrongLane& wrong) {
  const std::string lane = trial.width > 1 ? text("lane ", wrong.place % lanes_stored(trial.width), " of ") : "";
  const std::string expected =
      text(shown_result(trial, wrong.exact), " from ", lane, spelled(trial, trial.formula.code), " for ",
           shown_input(trial, operands, wrong.place));
  std::string observed = trial.result.show(wrong.observed);
  if (wrong.count > 1) observed += text(" (the gravest of ", wrong.count, " wrong results)");
  required_if(wrong.verdict.fault != LaneFault::not_required, [&] {
    expect_nicety(wrong.verdict.fault != LaneFault::minor, expected, observed);
    expect(false, expected, observed);
  });
}

inline bool is_padding(const SweepTrial& trial, size_t place) { return trial.width == 3 && place % 4 == 3; }

inline Exact exact_at(const SweepTrial& trial, const std::vector<char>& operands, size_t place) {
  const auto operand = [&](char name) { return operand_at(trial, operands, name, place); };
  return host_result(trial, {operand('x'), operand('y'), operand('z'), trial.type, trial.result});
}

inline WrongLane gravest_lane(const SweepTrial& trial, const std::vector<char>& operands, const char* results) {
  WrongLane gravest;
  int count = 0;
  for (size_t place = 0; place < sweep_samples; ++place) {
    if (is_padding(trial, place)) continue;
    const Exact exact = exact_at(trial, operands, place);
    const Exact observed = trial.result.load(results + place * trial.result.bytes);
    LaneVerdict verdict = judge_value(trial, exact, observed);
    if (verdict.fault == LaneFault::none) continue;
    if (std::isnan(operand_at(trial, operands, 'x', place)) && !trial.nan_operand_is_duty)
      verdict.fault = LaneFault::not_required;
    ++count;
    if (gravest.verdict < verdict) gravest = {verdict, place, exact, observed};
  }
  gravest.count = count;
  return gravest;
}

inline void expect_right_lanes(const SweepTrial& trial, const std::vector<char>& operands, const char* results) {
  const WrongLane gravest = gravest_lane(trial, operands, results);
  if (gravest.count > 0) report_lane(trial, operands, gravest);
}

}  // namespace clq
