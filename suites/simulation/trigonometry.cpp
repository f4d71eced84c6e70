// The trigonometric built-ins and their inverses, whose bounds are in units in the last place (ulp).
#include "exact_math.hpp"
#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

static Formulas sine_cosine_and_tangent() {
  return {{"sin", "sin(x)", [](auto& a) { return std::sin(a.x); }, 4},
          {"cos", "cos(x)", [](auto& a) { return std::cos(a.x); }, 4},
          {"tan", "tan(x)", [](auto& a) { return std::tan(a.x); }, 5}};
}

// Clover's time to compile grows with the square of the number of these in a kernel, so OpenCL 1.1 gets one at a time.
static SweepSetup trigonometry_setup(const Gpu& gpu, const std::vector<SweepAdjustment>& adjustments = {}) {
  const Unrecorded unrecorded;  // A recorded case has a program of its own on every version.
  return {.sampler = real_sample, .adjustments = adjustments, .program_per_function = gpu.version() < Version{1, 2}};
}

// A large argument needs hundreds of bits of pi, which the sine unit of a GPU does not have.
PROBE({.id = "simulation.trigonometry",
       .summary = "sin, cos and tan of a scalar are within their ulp bounds, for arguments of any size",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "sin and cos are within 4 ulp and tan within 5, over the whole range of the type.",
       .uses = {"sin", "cos", "tan"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, scalar_alone, sine_cosine_and_tangent())) {
  TRIGGER { sweep(gpu, cases, trigonometry_setup(gpu)); }
}

static std::string called_by_lane(const std::string& function) { return "(@#)(BY_LANE#(" + function + ", x))"; }

// If one lane is 2^23 or more, PoCL reduces all lanes by the method for large arguments, which ruins the tiny ones.
// A test that fills a vector with neighbouring values cannot see this.
PROBE({.id = "simulation.trigonometry-unlike-lanes",
       .summary = "sin, cos and tan of a vector are accurate in each lane, whatever the other lanes hold",
       .spec = c_spec("math-functions"),
       .rule = "The vector forms work lane by lane, and each lane has the bound of the scalar form.",
       .uses = {"sin", "cos", "tan"},
       .reports = {"https://github.com/pocl/pocl/pull/2309", "https://github.com/pocl/pocl/pull/2327"},
       .builds_on = {"simulation.trigonometry"},
       .workaround = "Call the scalar function for each lane."},
      sweep_cases(real_types, {.all = {2, 3, 4, 8, 16}, .always = {2}, .with_vector_unit = {3, 4, 8, 16}},
                  sine_cosine_and_tangent())) {
  const auto by_lane = [](const SweepDevice&, SweepTrial& trial) {
    trial.formula.code = called_by_lane(trial.formula.name);
  };
  TRIGGER { sweep(gpu, cases, trigonometry_setup(gpu)); }
  WORKAROUND { sweep(gpu, cases, trigonometry_setup(gpu, {by_lane})); }
}

// A second implementation of both functions, which shares one reduction of the argument between them.
PROBE({.id = "simulation.sine-with-cosine",
       .summary = "sincos returns the sine and stores the cosine, each within 4 ulp",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "Both results of sincos have the bound of sin and cos.",
       .uses = {"sincos"},
       .builds_on = {"simulation.trigonometry", "simulation.vector-load-store"},
       .workaround = "Call sin and cos apart."},
      sweep_cases(real_types, scalar_or_vector_unit,
                  {{"sincos;returned", "@# c; results[i] = sincos(x, &c);", [](auto& a) { return std::sin(a.x); }, 4},
                   {"sincos;stored", "sincos(x, results + i);", [](auto& a) { return std::cos(a.x); }, 4}})) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
  WORKAROUND {
    const auto apart =
        with_code({{"sincos;returned", called_by_lane("sin")}, {"sincos;stored", called_by_lane("cos")}});
    sweep(gpu, cases, {real_sample, {apart}});
  }
}

// These exist so that whole and half turns come out exact, which multiplying by pi first would spoil. PoCL gives the
// zeros there the wrong sign, and so their reciprocals the wrong infinity.
PROBE({.id = "simulation.trigonometry-in-half-turns",
       .summary = "sinpi, cospi and tanpi are within their ulp bounds, and exact at multiples of a half",
       .spec = c_spec("additional-requirements-beyond-c99-tc2"),
       .rule = "The bounds are 4, 4 and 6 ulp, and each zero and pole has a prescribed sign.",
       .uses = {"sinpi", "cospi", "tanpi"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Set the sign of a zero result with copysign."},
      sweep_cases(real_types, long_function_widths,
                  {{"sinpi", "sinpi(x)", exact_sinpi, 4},
                   {"cospi", "cospi(x)", exact_cospi, 4},
                   {"tanpi", "tanpi(x)", [](auto& a) { return exact_sinpi(a) / exact_cospi(a); }, 6}})) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
  WORKAROUND {
    const auto with_signs_set = with_code({{"sinpi", "ZERO_SIGNED_AS(sinpi(x), x)"},
                                           {"cospi", "ZERO_SIGNED_AS(cospi(x), fabs(x))"},
                                           {"tanpi", "ZERO_SIGNED_AS(tanpi(x), x * cospi(x))"}});
    sweep(gpu, cases, {real_sample, {with_signs_set}});
  }
}

static Formulas inverse_trigonometry() {
  return {{"asin", "asin(x)", [](auto& a) { return std::asin(a.x); }, 4},
          {"acos", "acos(x)", [](auto& a) { return std::acos(a.x); }, 4},
          {"atan", "atan(x)", [](auto& a) { return std::atan(a.x); }, 5},
          {"atan2", "atan2(x, y)", [](auto& a) { return std::atan2(a.x, a.y); }, 6},
          {"asinpi", "asinpi(x)", [](auto& a) { return std::asin(a.x) / exact_pi; }, 5},
          {"acospi", "acospi(x)", [](auto& a) { return std::acos(a.x) / exact_pi; }, 5},
          {"atanpi", "atanpi(x)", [](auto& a) { return std::atan(a.x) / exact_pi; }, 5},
          {"atan2pi", "atan2pi(x, y)", [](auto& a) { return std::atan2(a.x, a.y) / exact_pi; }, 6}};
}

// atan2 has more prescribed cases than any other function but pow: every pair of zeros and infinities.
PROBE({.id = "simulation.inverse-trigonometry",
       .summary = "asin, acos, atan, atan2 and their pi forms are within their ulp bounds",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "The bounds are 4 to 6 ulp, and zeros, infinities and NaNs give what C99's annex F prescribes.",
       .uses = names_of(inverse_trigonometry()),
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, long_function_widths, inverse_trigonometry())) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
}

}  // namespace clq
