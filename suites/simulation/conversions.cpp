// Explicit conversions.
#include "probe.hpp"
#include "rounding_modes.hpp"
#include "sweep.hpp"

namespace clq {

template <Rounding Direction>
Exact converted_in_range(const Lane& a) {
  const Exact whole = converted<Direction>(a);
  return saturated(a, whole) == whole ? whole : any_result;
}

template <Rounding Direction>
Exact converted_saturating(const Lane& a) {
  return std::isnan(a.x) ? 0 : saturated(a, converted<Direction>(a));
}

static Formulas conversions_to(const LaneTypes& results, const std::vector<ConversionMode>& modes) {
  Formulas formulas;
  for (const LaneType* result : results) {
    for (const ConversionMode& mode : modes) {
      const std::string function = "convert_" + result->name;
      formulas.push_back({.name = function + mode.suffix,
                          .code = function + "#" + mode.suffix + "(x)",
                          .exact = mode.exact,
                          .result = result});
    }
  }
  return formulas;
}

// There are too many conversions to take every width by default, even on a vector unit.
static const SweepWidths conversion_widths{.always = {1}, .one_of = {2, 3, 4, 8, 16}};

// Every other value is a few halves, or a few of the type's steps, from a power of two where some integer type ends.
static Exact near_integer_limits(const Draw& draw) {
  if (draw.index % 2 == 1) return real_sample(draw);
  constexpr std::array powers{0, 7, 8, 15, 16, 31, 32, 63, 64};
  const int power = powers[draw.index / 2 % powers.size()];
  const Exact step = std::max(Exact(0.25), std::ldexp(Exact(1), power - draw.type.precision));
  const int steps = int(draw.random % 13) - 6;
  const int sign = signed_fraction(draw) < 0 ? -1 : 1;
  return sign * (std::ldexp(Exact(1), power) + steps * step);
}

static Formulas roundings_to_integers() {
  return conversions_to(integer_types, {{"", converted_in_range<Rounding::towards_zero>},
                                        {"_rte", converted_in_range<Rounding::to_even>},
                                        {"_rtp", converted_in_range<Rounding::upwards>},
                                        {"_rtn", converted_in_range<Rounding::downwards>}});
}

// Unsigned results above the signed range need a detour on most processors.
PROBE(
    {.id = "simulation.real-to-integer-rounding",
     .summary = "Conversions from float and double to every integer type round in the direction named",
     .spec = c_spec("rounding-modes"),
     .rule = "The suffixes _rte, _rtp and _rtn choose the direction; without one, the conversion rounds towards zero.",
     .uses = names_of(roundings_to_integers()),
     .builds_on = {"simulation.vector-types"}},
    sweep_cases(real_types, conversion_widths, roundings_to_integers())) {
  TRIGGER { sweep(gpu, cases, {near_integer_limits}); }
}

static Formulas saturations_of_reals() {
  return conversions_to(integer_types, {{"_sat", converted_saturating<Rounding::towards_zero>},
                                        {"_sat_rte", converted_saturating<Rounding::to_even>}});
}

// INT_MAX is not a float: a clamp to it rounds up to 2^31, which is out of range again. Intel's CPU runtime turns a
// NaN into the largest uint.
PROBE({.id = "simulation.real-to-integer-saturation",
       .summary = "Saturating conversions from float and double stop at the ends of the type, and take NaN to zero",
       .spec = c_spec("out-of-range-behavior"),
       .rule = "With _sat, a value outside the range becomes the nearest value inside it. That NaN becomes 0 is "
               "a duty from OpenCL 3.1 on, and a recommendation before.",
       .uses = names_of(saturations_of_reals()),
       .builds_on = {"simulation.vector-types"},
       .workaround = "Replace a NaN with zero before converting it."},
      sweep_cases(real_types, conversion_widths, saturations_of_reals())) {
  const auto with_duty_by_version = [](const SweepDevice& device, SweepTrial& trial) {
    trial.nan_operand_is_duty = device.version >= Version{3, 1};
  };
  const auto without_nan = [](const SweepDevice&, SweepTrial& trial) {
    std::string& code = trial.formula.code;
    code = code.substr(0, code.find('(')) + "(isnan(x) ? 0 : x)";
  };
  TRIGGER { sweep(gpu, cases, {near_integer_limits, {with_duty_by_version}}); }
  WORKAROUND { sweep(gpu, cases, {near_integer_limits, {without_nan}}); }
}

static Formulas saturations_of_integers() {
  return conversions_to(integer_types, {{"_sat", [](auto& a) { return saturated(a, a.x); }}});
}

// Between a signed and an unsigned type only one end needs a clamp, and it is easy to pick the wrong one.
PROBE({.id = "simulation.integer-saturation",
       .summary = "Saturating conversions between any two integer types stop at the ends of the result's type",
       .spec = c_spec("out-of-range-behavior"),
       .rule = "With _sat, a value outside the range becomes the nearest value inside it.",
       .uses = names_of(saturations_of_integers()),
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(integer_types, conversion_widths, saturations_of_integers())) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
}

static Formulas suffixed_integer_conversions() {
  std::vector<ConversionMode> modes;
  for (const ConversionMode& rounding : rounding_modes()) {
    modes.push_back({rounding.suffix, converted_in_range<Rounding::towards_zero>});
    modes.push_back({"_sat" + rounding.suffix, converted_saturating<Rounding::towards_zero>});
  }
  return conversions_to({&char_type, &uint_type}, modes);
}

// Code that is written once for all types names a direction even where nothing is rounded. Rusticl 25.0 cannot link
// such a conversion.
PROBE({.id = "simulation.integer-conversions-with-rounding",
       .summary = "A conversion between integer types takes every suffix of rounding, with and without _sat",
       .spec = c_spec("explicit-conversions"),
       .rule = "Each conversion has the forms convert_T<_sat><_roundingMode>, whatever the type of its argument.",
       .uses = names_of(suffixed_integer_conversions()),
       .builds_on = {"simulation.vector-types"}},
      sweep_cases({&int_type}, conversion_widths, suffixed_integer_conversions())) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
}

// Every fourth value lies halfway between two floats, or one to either side of that.
static Exact beside_float_ties(const Draw& draw) {
  if (draw.index % 4 != 0) return integer_sample(draw);
  const int precision = float_type.precision;
  const cl_ulong significand = draw.random >> (64 - precision) | 1 << (precision - 1);
  const Exact tie = std::ldexp(significand + Exact(0.5), 8 * draw.type.bytes - precision);
  return tie + int(draw.index % 3) - 1;
}

// A value just beside a tie shows a 64-bit integer that is rounded twice on its way to a float.
PROBE({.id = "simulation.integer-to-real-rounding",
       .summary = "Integers too long for a float or a double are rounded once, in the direction named",
       .spec = c_spec("rounding-modes"),
       .rule = "A conversion to a floating-point type is correctly rounded in the mode of its suffix.",
       .uses = names_of(conversions_to(real_types, rounding_modes())),
       .builds_on = {"simulation.vector-types"}},
      sweep_cases({&int_type, &uint_type, &long_type, &ulong_type}, conversion_widths,
                  conversions_to(real_types, rounding_modes()))) {
  TRIGGER { sweep(gpu, cases, {beside_float_ties}); }
}

// Interval arithmetic narrows its bounds with _rtn and _rtp, and is wrong without a word if they round to nearest.
PROBE({.id = "simulation.double-to-float-rounding",
       .summary = "A double is narrowed to a float in the direction named",
       .spec = c_spec("rounding-modes"),
       .rule = "The conversion is correctly rounded in the mode of its suffix, and overflows only away from zero.",
       .uses = names_of(conversions_to({&float_type}, rounding_modes())),
       .needs = {with_doubles},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases({&double_type}, sampled_widths, conversions_to({&float_type}, rounding_modes()))) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
}

}  // namespace clq
