// What a sweep asks: formulas, and the tables that make a case of each formula, type and width.
#pragma once

#include <cstdint>
#include <memory>
#include <numbers>
#include <set>

#include "cases.hpp"
#include "lane_types.hpp"
#include "stable_hash.hpp"

namespace clq {

// The functions and types for which --thorough has found a fault on a recorded driver. They run at every width by
// default, on every device. Add whatever it finds, unless `with_vector_unit` can take it in.
inline bool has_found_a_fault(const std::string& function_and_type) {
  static const std::set<std::string> found{
      "mad_sat;int",
      "mad_sat;uint",
      "mad_sat;long",
      "shuffle;from=double4;ulong",
      "convert_int_sat;float",
      "convert_int_sat_rte;float",
      "convert_uint_sat;float",
      "convert_uint_sat_rte;float",
      "convert_long_sat;float",
      "convert_long_sat_rte;float",
      "convert_ulong_sat;float",
      "convert_ulong_sat_rte;float",
  };
  return found.contains(function_and_type);
}

// One lane of each operand.
struct Lane {
  Exact x, y, z;
  const LaneType& type;
  const LaneType& result;
};

// What the host answers where the specification leaves the result open, and where it leaves only the sign of a zero.
inline constexpr Exact any_result = std::numeric_limits<Exact>::max();
inline constexpr Exact either_zero = std::numeric_limits<Exact>::min();

inline constexpr Exact exact_pi = std::numbers::pi_v<Exact>;

inline int bits_in(const Lane& a) { return 8 * a.type.bytes; }

inline Exact saturated(const Lane& a, Exact value) { return std::clamp(value, a.result.lowest, a.result.highest); }

// Rounding a long double to a double would round twice, so doubles are computed as doubles.
template <class Operation>
Exact rounded_once(const Lane& a) {
  return a.type.bytes == 8 ? Operation()(double(a.x), double(a.y)) : Operation()(a.x, a.y);
}

// For a function that promises nothing about infinities, NaN or the sign of a zero.
inline Exact finite_only(const Lane& a, Exact result) {
  if (!std::isfinite(a.x) || !std::isfinite(a.y)) return any_result;
  return result == 0 ? either_zero : result;
}

struct Formula {
  std::string name;  // How the ids of its cases start.
  // An expression over the names of sweep.cl, or statements that set results[i]. @ is the type and # the width.
  std::string code;
  Exact (*exact)(const Lane&) = nullptr;
  double ulps = 0;  // With neither tolerance, the result must be correctly rounded.
  double absolute_error = 0;
  const LaneType* result = nullptr;  // Where it is not the operands' type.
  int own_width = 0;                 // Where the code builds a vector from scalar operands. The id names that width.
};

using Formulas = std::vector<Formula>;

// Leaves out the variants, such as "fmin;y=scalar".
inline std::vector<std::string> names_of(const Formulas& formulas) {
  std::vector<std::string> names;
  for (const Formula& formula : formulas) {
    if (formula.name.find(';') == std::string::npos) names.push_back(formula.name);
  }
  return names;
}

// Compiling is the cost, so a default run takes only some of a formula's widths. --thorough takes them all.
struct SweepWidths {
  std::vector<int> all{1, 2, 3, 4, 8, 16};
  std::vector<int> always;
  std::vector<int> one_of;            // Each function and type has its own pick of these.
  std::vector<int> with_vector_unit;  // For floating point, where such a device has other code for each width.
};

inline const SweepWidths sampled_widths{
    .always = {1}, .one_of = {2, 3, 4, 8, 16}, .with_vector_unit = {2, 3, 4, 8, 16}};

inline const SweepWidths sampled_vector_widths{
    .all = {2, 3, 4, 8, 16}, .always = {2}, .one_of = {3, 4, 8, 16}, .with_vector_unit = {3, 4, 8, 16}};

// Without a vector unit, and in compilers of OpenCL 1.1's age, each lane gets a copy of a function's code. Wide vectors
// of long functions then take minutes to compile.
inline const SweepWidths long_function_widths{.always = {1, 2}, .with_vector_unit = {3, 4, 8, 16}};

inline const SweepWidths scalar_by_default{.always = {1}};

inline const SweepWidths scalar_or_vector_unit{.always = {1}, .with_vector_unit = {2, 3, 4, 8, 16}};

inline const SweepWidths scalar_alone{.all = {1}, .always = {1}};

enum class SweepTurn { always, with_vector_unit, when_thorough };

// Every worker builds every table as it starts, so a row is kept small.
struct SweepCase {
  std::shared_ptr<const Formula> formula;
  const LaneType* type = nullptr;
  int width = 1;
  SweepTurn turn = SweepTurn::always;
};

using SweepCases = Cases<SweepCase>;

// The pick depends on nothing but the names of the function and the type, so a new formula moves no other.
inline SweepTurn turn_of(const SweepWidths& widths, const std::string& function, const LaneType& type, int width) {
  const auto is_in = [&](const std::vector<int>& list) { return std::count(list.begin(), list.end(), width) > 0; };
  if (is_in(widths.always) || has_found_a_fault(function + ";" + type.name)) return SweepTurn::always;
  if (!widths.one_of.empty()) {
    const size_t pick = stable_hash(function + ";" + type.name) % widths.one_of.size();
    if (width == widths.one_of[pick]) return SweepTurn::always;
  }
  if (type.is_real() && is_in(widths.with_vector_unit)) return SweepTurn::with_vector_unit;
  return SweepTurn::when_thorough;
}

// A case for each formula, type and width, with an id such as "sin;float8".
inline SweepCases sweep_cases(const LaneTypes& types, const SweepWidths& widths, const Formulas& formulas) {
  std::vector<std::shared_ptr<const Formula>> shared;
  for (const Formula& formula : formulas) shared.push_back(std::make_shared<const Formula>(formula));
  SweepCases cases;
  for (const LaneType* type : types) {
    for (const auto& formula : shared) {
      for (const int width : widths.all) {
        const std::string id = formula->name + ";" + type->name + width_suffix(std::max(width, formula->own_width));
        const SweepTurn turn = turn_of(widths, formula->name, *type, width);
        cases.push_back(
            {.id = id, .param = {formula, type, width, turn}, .thorough_only = turn == SweepTurn::when_thorough});
      }
    }
  }
  return cases;
}

inline void add_cases(SweepCases& cases, const SweepCases& more) {
  cases.insert(cases.end(), more.begin(), more.end());
}

}  // namespace clq
