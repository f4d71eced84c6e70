// Exponentials, powers and their kin, whose results may be some units in the last place (ulp) from the exact ones.
#include "exact_math.hpp"
#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

// The embedded profile allows at least 4 ulp for each of these functions.
static void with_embedded_bound(const SweepDevice& device, SweepTrial& trial) {
  if (device.embedded) trial.formula.ulps = std::max(trial.formula.ulps, 4.0);
}

// The textbook formulas cancel near zero, and overflow before the result does.
PROBE({.id = "simulation.hyperbolic-functions",
       .summary = "sinh, cosh, tanh and their inverses are within their ulp bounds",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "tanh and atanh are within 5 ulp and the others within 4, over the whole range of the type.",
       .uses = {"sinh", "cosh", "tanh", "asinh", "acosh", "atanh"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, long_function_widths,
                  {{"sinh", "sinh(x)", [](auto& a) { return std::sinh(a.x); }, 4},
                   {"cosh", "cosh(x)", [](auto& a) { return std::cosh(a.x); }, 4},
                   {"tanh", "tanh(x)", [](auto& a) { return std::tanh(a.x); }, 5},
                   {"asinh", "asinh(x)", [](auto& a) { return std::asinh(a.x); }, 4},
                   {"acosh", "acosh(x)", [](auto& a) { return std::acosh(a.x); }, 4},
                   {"atanh", "atanh(x)", [](auto& a) { return std::atanh(a.x); }, 5}})) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
}

// Scaling the argument and calling the hardware's exp2 loses a bit for each bit of the result's exponent.
PROBE({.id = "simulation.exponentials",
       .summary = "exp, exp2, exp10 and expm1 are within their ulp bounds",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "Each is within 3 ulp, or 4 in the embedded profile.",
       .uses = {"exp", "exp2", "exp10", "expm1"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, long_function_widths,
                  {{"exp", "exp(x)", [](auto& a) { return std::exp(a.x); }, 3},
                   {"exp2", "exp2(x)", [](auto& a) { return std::exp2(a.x); }, 3},
                   {"exp10", "exp10(x)", [](auto& a) { return std::pow(10, a.x); }, 3},
                   {"expm1", "expm1(x)", [](auto& a) { return std::expm1(a.x); }, 3}})) {
  TRIGGER { sweep(gpu, cases, {real_sample, {with_embedded_bound}}); }
}

// Hardware logarithms have a small absolute error, which near 1 is a huge relative one.
PROBE({.id = "simulation.logarithms",
       .summary = "log, log2, log10 and log1p are within their ulp bounds",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "log1p is within 2 ulp and the others within 3; the embedded profile allows 4.",
       .uses = {"log", "log2", "log10", "log1p"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, long_function_widths,
                  {{"log", "log(x)", [](auto& a) { return std::log(a.x); }, 3},
                   {"log2", "log2(x)", [](auto& a) { return std::log2(a.x); }, 3},
                   {"log10", "log10(x)", [](auto& a) { return std::log10(a.x); }, 3},
                   {"log1p", "log1p(x)", [](auto& a) { return std::log1p(a.x); }, 2}})) {
  TRIGGER { sweep(gpu, cases, {real_sample, {with_embedded_bound}}); }
}

// PoCL took an infinite exponent for an odd integer, so that pow(-INFINITY, INFINITY) was negative.
PROBE({.id = "simulation.powers",
       .summary = "pow and powr are within 16 ulp, and give the prescribed results for special values",
       .spec = c_spec("edge-case-behavior"),
       .rule = "pow follows C99's annex F. powr gives NaN for a negative base and for the indeterminate forms.",
       .uses = {"pow", "powr"},
       .reports = {"https://github.com/pocl/pocl/issues/2103", "https://github.com/pocl/pocl/issues/2324"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, long_function_widths,
                  {{"pow", "pow(x, y)", exact_pow, 16}, {"powr", "powr(x, y)", exact_powr, 16}})) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
}

// Some builds of PoCL multiply pown out, which rounds at every step: a base near 1 ends thousands of ulp off.
PROBE({.id = "simulation.integer-powers",
       .summary = "pown and rootn are within 16 ulp, for large exponents too",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "The bound of 16 ulp holds for every exponent, and a zero base gives prescribed results.",
       .uses = {"pown", "rootn"},
       .reports = {"https://github.com/pocl/pocl/pull/2319"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Call pow with the exponent as a floating-point number in place of pown."},
      sweep_cases(real_types, long_function_widths,
                  {{"pown", "pown(x, convert_int#(y))", exact_pow, 16},
                   {"rootn", "rootn(x, convert_int#(y))", exact_rootn, 16}})) {
  TRIGGER { sweep(gpu, cases, {whole_y_sample}); }
  WORKAROUND { sweep(gpu, cases, {whole_y_sample, {with_code({{"pown", "pow(x, y)"}})}}); }
}

// hypot exists to avoid the overflow of squaring, and a double's square root has no tolerance at all.
PROBE({.id = "simulation.roots",
       .summary = "sqrt, rsqrt, cbrt and hypot are within their ulp bounds",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "For float the bounds are 3, 2, 2 and 4 ulp, or 4 in the embedded profile. sqrt of a double is "
               "correctly rounded.",
       .uses = {"sqrt", "rsqrt", "cbrt", "hypot"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, long_function_widths,
                  {{"sqrt", "sqrt(x)", [](auto& a) { return Exact(std::sqrt(double(a.x))); }, 3},
                   {"rsqrt", "rsqrt(x)", exact_rsqrt, 2},
                   {"cbrt", "cbrt(x)", [](auto& a) { return std::cbrt(a.x); }, 2},
                   {"hypot", "hypot(x, y)", [](auto& a) { return std::hypot(a.x, a.y); }, 4}})) {
  const auto with_exact_double_sqrt = [](const SweepDevice&, SweepTrial& trial) {
    if (trial.formula.name == "sqrt" && trial.type.name == "double") trial.formula.ulps = 0;
  };
  TRIGGER { sweep(gpu, cases, {real_sample, {with_embedded_bound, with_exact_double_sqrt}}); }
}

// libclc's erfc of a float is out of bounds for few arguments, so one of them leads the samples.
static Exact error_function_sample(const Draw& draw) { return draw.index == 0 ? 7.97469473F : real_sample(draw); }

// erfc cannot be had as 1 - erf: far from zero it is tiny, and all of its digits count.
PROBE({.id = "simulation.error-functions",
       .summary = "erf and erfc are within 16 ulp",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "Both are within 16 ulp over the whole range of the type.",
       .uses = {"erf", "erfc"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, long_function_widths,
                  {{"erf", "erf(x)", [](auto& a) { return std::erf(a.x); }, 16},
                   {"erfc", "erfc(x)", [](auto& a) { return std::erfc(a.x); }, 16}})) {
  TRIGGER { sweep(gpu, cases, {error_function_sample}); }
}

// libclc takes tgamma as the exponential of lgamma, which magnifies the error of the logarithm.
PROBE({.id = "simulation.gamma-function",
       .summary = "tgamma is within 16 ulp",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "tgamma is within 16 ulp, gives an infinity of the same sign at a zero, and NaN at a negative integer.",
       .uses = {"tgamma"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, long_function_widths,
                  {{"tgamma", "tgamma(x)", [](auto& a) { return std::tgamma(a.x); }, 16}})) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
}

static Formulas half_prefixed_functions() {
  constexpr double ten_good_bits = 8192;
  static constexpr Exact largest_angle = 65536;
  // A call with a larger angle in any lane may be read as promising nothing of the others.
  const std::string angle = "(fabs(x) > 65536.0f ? (@#)0 : x)";
  Formulas formulas{{"half_sin", "half_sin" + angle,
                     [](auto& a) { return std::abs(a.x) > largest_angle ? any_result : std::sin(a.x); }},
                    {"half_cos", "half_cos" + angle,
                     [](auto& a) { return std::abs(a.x) > largest_angle ? any_result : std::cos(a.x); }},
                    {"half_tan", "half_tan" + angle,
                     [](auto& a) { return std::abs(a.x) > largest_angle ? any_result : std::tan(a.x); }},
                    {"half_divide", "half_divide(x, y)", [](auto& a) { return a.x / a.y; }},
                    {"half_recip", "half_recip(x)", [](auto& a) { return 1 / a.x; }},
                    {"half_powr", "half_powr(x, y)", [](auto& a) { return a.x < 0 ? any_result : exact_powr(a); }},
                    {"half_exp", "half_exp(x)", [](auto& a) { return std::exp(a.x); }},
                    {"half_exp2", "half_exp2(x)", [](auto& a) { return std::exp2(a.x); }},
                    {"half_exp10", "half_exp10(x)", [](auto& a) { return std::pow(10, a.x); }},
                    {"half_log", "half_log(x)", [](auto& a) { return std::log(a.x); }},
                    {"half_log2", "half_log2(x)", [](auto& a) { return std::log2(a.x); }},
                    {"half_log10", "half_log10(x)", [](auto& a) { return std::log10(a.x); }},
                    {"half_sqrt", "half_sqrt(x)", [](auto& a) { return std::sqrt(a.x); }},
                    {"half_rsqrt", "half_rsqrt(x)", exact_rsqrt}};
  for (Formula& formula : formulas) formula.ulps = ten_good_bits;
  return formulas;
}

// Calls exp in place of half_exp or native_exp.
static void without_prefix(const SweepDevice&, SweepTrial& trial) {
  std::string& code = trial.formula.code;
  code.erase(0, code.find('_') + 1);
}

// Despite their name these take floats. They trade accuracy for speed, but keep every special case.
PROBE({.id = "simulation.reduced-accuracy-functions",
       .summary = "The half_ functions of a float are within 8192 ulp",
       .spec = c_spec("table-builtin-half-native-math"),
       .rule = "They have ten good bits and the edge cases of the full functions. Angles are limited to 2^16.",
       .uses = names_of(half_prefixed_functions()),
       .builds_on = {"simulation.vector-types"},
       .workaround = "Call the functions without the half_ prefix."},
      sweep_cases({&float_type}, scalar_by_default, half_prefixed_functions())) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
  WORKAROUND {
    sweep(gpu, cases, {real_sample, {without_prefix, with_code({{"half_divide", "x / y"}, {"half_recip", "1 / x"}})}});
  }
}

static Formulas native_functions() {
  return {{"native_sqrt", "native_sqrt(x)", [](auto& a) { return std::sqrt(a.x); }, 16},
          {"native_rsqrt", "native_rsqrt(x)", exact_rsqrt, 16},
          {"native_recip", "native_recip(x)", [](auto& a) { return 1 / a.x; }, 16},
          {"native_exp", "native_exp(x)", [](auto& a) { return a.x > 88 ? any_result : std::exp(a.x); }, 16},
          {"native_log", "native_log(x)", [](auto& a) { return std::log(a.x); }, 16}};
}

static Exact openmm_sample(const Draw& draw) { return 1e-4 * std::pow(exact_pi, draw.index % 20); }

// OpenMM measures these at start-up, from 0.0001 upwards, and uses only those whose relative error is below 1e-6.
PROBE({.id = "simulation.native-function-accuracy",
       .kind = Kind::portability,
       .summary = "native_sqrt, native_rsqrt, native_recip, native_exp and native_log are within 16 ulp",
       .spec = c_spec("table-builtin-half-native-math"),
       .rule = "The accuracy and the range of the native_ functions are up to the implementation.",
       .uses = names_of(native_functions()),
       .reports = {"https://github.com/openmm/openmm/blob/master/platforms/opencl/src/OpenCLContext.cpp"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Measure each native_ function at start-up, and call the full function where it falls short."},
      sweep_cases({&float_type}, scalar_or_vector_unit, native_functions())) {
  SweepSetup setup{.sampler = openmm_sample, .needs_ieee_754 = false};
  TRIGGER { sweep(gpu, cases, setup); }
  WORKAROUND {
    setup.adjustments = {without_prefix, with_code({{"native_recip", "1 / x"}})};
    sweep(gpu, cases, setup);
  }
}

}  // namespace clq
