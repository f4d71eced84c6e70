// Built-ins whose results the specification binds loosely, or in few ways.
#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

// OpenCL 1.2 lets mad give any value, and programs call it for speed all the same.
PROBE({.id = "simulation.multiply-add",
       .kind = Kind::portability,
       .summary = "mad gives the exact result where neither the product nor the sum needs rounding",
       .spec = c_spec("table-builtin-math"),
       .rule = "mad may trade accuracy for speed, without a bound in OpenCL 1.2 and in the embedded profile.",
       .uses = {"mad"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, sampled_widths,
                  {{"mad", "mad(x, y, z)", [](auto& a) { return finite_only(a, a.x * a.y + a.z); }}})) {
  TRIGGER { sweep(gpu, cases, {short_fraction}); }
}

static SweepCases nan_cases() {
  const auto not_a_number = [](const Lane&) { return Exact(NAN); };
  SweepCases cases = sweep_cases({&float_type}, sampled_widths, {{"nan", "nan(as_uint#(x))", not_a_number}});
  add_cases(cases, sweep_cases({&double_type}, sampled_widths, {{"nan", "nan(as_ulong#(x))", not_a_number}}));
  return cases;
}

// Putting the code into the bits of an infinity leaves an infinity where the code is 0.
PROBE({.id = "simulation.making-nan",
       .summary = "nan gives a NaN for every code",
       .spec = c_spec("table-builtin-math"),
       .rule = "nan returns a quiet NaN, and may place the code in its significand.",
       .uses = {"nan"},
       .builds_on = {"simulation.vector-types"}},
      nan_cases()) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
}

// From -20 to 80, in steps of an eighth and never whole, so none is near a pole.
static Exact between_poles(const Draw& draw) { return (Exact(draw.random % 800) + Exact(0.5)) / 8 - 20; }

static Exact exact_lgamma(const Lane& a) { return std::log(std::abs(std::tgamma(a.x))); }

static Exact sign_of_gamma(const Lane& a) { return std::copysign(1, std::tgamma(a.x)); }

// Statistical code takes its binomial coefficients from lgamma, though nothing is promised of it.
PROBE({.id = "simulation.log-gamma",
       .kind = Kind::portability,
       .summary = "lgamma and lgamma_r are within a thousandth away from the poles",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "The accuracy of lgamma and lgamma_r is undefined.",
       .uses = {"lgamma", "lgamma_r"},
       .builds_on = {"simulation.vector-types", "simulation.vector-load-store"}},
      sweep_cases(real_types, {.always = {1, 2}},
                  {{"lgamma", "lgamma(x)", exact_lgamma, 0, 1e-3},
                   {"lgamma_r", "int# n; results[i] = lgamma_r(x, &n);", exact_lgamma, 0, 1e-3}})) {
  TRIGGER { sweep(gpu, cases, {between_poles}); }
}

// The logarithm is of the absolute value, so a program that wants gamma itself multiplies by this. NVIDIA's is not 1
// even for a positive argument.
PROBE({.id = "simulation.sign-of-gamma",
       .summary = "lgamma_r stores 1 where the gamma function is positive, and -1 where it is negative",
       .spec = c_spec("table-builtin-math"),
       .rule = "lgamma_r gives the sign of the gamma function through its pointer.",
       .uses = {"lgamma_r"},
       .builds_on = {"simulation.log-gamma"},
       .workaround = "Take the sign from the argument: it is -1 where that is negative and its floor is odd."},
      sweep_cases(real_types, {.always = {1, 2}},
                  {{"lgamma_r", "int# n; results[i] = lgamma_r(x, &n); results[i] = convert_@#(n);", sign_of_gamma}})) {
  TRIGGER { sweep(gpu, cases, {between_poles}); }
  WORKAROUND {
    const auto from_argument = with_code({{"lgamma_r", "1 + 2 * fmod(fmin(floor(x), (@)0), (@#)2)"}});
    sweep(gpu, cases, {between_poles, {from_argument}});
  }
}

}  // namespace clq
