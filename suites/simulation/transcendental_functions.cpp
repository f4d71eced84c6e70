// The math built-ins whose results may be some units in the last place (ulp) from the exact ones.
#include <numbers>

#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

constexpr Exact exact_pi = std::numbers::pi_v<Exact>;

// The embedded profile allows at least 4 ulp for each of these functions.
static void expect_accurate(const Gpu& gpu, Formulas formulas, Sample sample = real_sample) {
  for (auto& f : formulas) f.ulps = std::max(f.ulps, is_embedded(gpu) ? 4.0 : 0.0);
  expect_formulas(gpu, for_types(real_lane_types(gpu), affordable_widths(gpu), formulas), sample);
}

// Clover's time to compile grows with the square of the number of these in a kernel, so OpenCL 1.1 gets one at a time.
static void expect_trigonometry(const Gpu& gpu, const std::vector<int>& widths, bool by_lane = false) {
  Formulas all{{"sin", [](auto& a) { return std::sin(a.x); }, 4},
               {"cos", [](auto& a) { return std::cos(a.x); }, 4},
               {"tan", [](auto& a) { return std::tan(a.x); }, 5}};
  for (auto& f : all) f.code = by_lane ? "(@#)(BY_LANE#(" + f.code + ", x))" : f.code + "(x)";
  const auto types = real_lane_types(gpu);
  if (gpu.version() >= Version{1, 2}) return expect_formulas(gpu, for_types(types, widths, all), real_sample);
  for (const auto& f : all) expect_formulas(gpu, for_types(types, widths, {f}), real_sample);
}

// A large argument needs hundreds of bits of pi, which the sine unit of a GPU does not have.
PROBE({.id = "simulation.trigonometry",
       .summary = "sin, cos and tan of a scalar are within their ulp bounds, for arguments of any size",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "sin and cos are within 4 ulp and tan within 5, over the whole range of the type.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER { expect_trigonometry(gpu, {1}); }
}

// If one lane is 2^23 or more, PoCL reduces all lanes by the method for large arguments, which ruins the tiny ones.
// A test that fills a vector with neighbouring values cannot see this.
PROBE({.id = "simulation.trigonometry-unlike-lanes",
       .summary = "sin, cos and tan of a vector are accurate in each lane, whatever the other lanes hold",
       .spec = c_spec("math-functions"),
       .rule = "The vector forms work lane by lane, and each lane has the bound of the scalar form.",
       .reports = {"https://github.com/pocl/pocl/pull/2309", "https://github.com/pocl/pocl/pull/2327"},
       .builds_on = {"simulation.trigonometry"},
       .workaround = "Call the scalar function for each lane."}) {
  auto widths = affordable_widths(gpu);
  std::erase(widths, 1);
  TRIGGER { expect_trigonometry(gpu, widths); }
  WORKAROUND { expect_trigonometry(gpu, widths, true); }
}

// A second implementation of both functions, which shares one reduction of the argument between them.
PROBE({.id = "simulation.sine-with-cosine",
       .summary = "sincos returns the sine and stores the cosine, each within 4 ulp",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "Both results of sincos have the bound of sin and cos.",
       .builds_on = {"simulation.trigonometry", "simulation.vector-load-store"},
       .workaround = "Call sin and cos apart."}) {
  const auto expect_both = [&](const std::string& sine, const std::string& cosine) {
    const Formulas formulas{{sine, [](auto& a) { return std::sin(a.x); }, 4},
                            {cosine, [](auto& a) { return std::cos(a.x); }, 4}};
    expect_formulas(gpu, for_types(real_lane_types(gpu), {1}, formulas), real_sample);
  };
  TRIGGER { expect_both("@ c; results[i] = sincos(x, &c);", "sincos(x, results + i);"); }
  WORKAROUND { expect_both("sin(x)", "cos(x)"); }
}

static Exact exact_sinpi(Exact x) {
  const Exact turn = std::remainder(x, 2), folded = std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return folded == 0 ? std::copysign(0, x) : std::sin(exact_pi * folded);
}

static Exact exact_cospi(Exact x) { return std::sin(exact_pi * (0.5 - std::abs(std::remainder(x, 2)))); }

// These exist so that whole and half turns come out exact, which multiplying by pi first would spoil. PoCL gives the
// zeros there the wrong sign, and so their reciprocals the wrong infinity.
PROBE({.id = "simulation.trigonometry-in-half-turns",
       .summary = "sinpi, cospi and tanpi are within their ulp bounds, and exact at multiples of a half",
       .spec = c_spec("additional-requirements-beyond-c99-tc2"),
       .rule = "The bounds are 4, 4 and 6 ulp, and each zero and pole has a prescribed sign.",
       .builds_on = {"simulation.vector-types"},
       .workaround = "Set the sign of a zero result with copysign."}) {
  const auto expect_three = [&](const std::string& sine, const std::string& cosine, const std::string& tangent) {
    expect_accurate(gpu, {{sine, [](auto& a) { return exact_sinpi(a.x); }, 4},
                          {cosine, [](auto& a) { return exact_cospi(a.x); }, 4},
                          {tangent, [](auto& a) { return exact_sinpi(a.x) / exact_cospi(a.x); }, 6}});
  };
  TRIGGER { expect_three("sinpi(x)", "cospi(x)", "tanpi(x)"); }
  WORKAROUND {
    expect_three("ZERO_SIGNED_AS(sinpi(x), x)", "ZERO_SIGNED_AS(cospi(x), fabs(x))",
                 "ZERO_SIGNED_AS(tanpi(x), x * cospi(x))");
  }
}

// atan2 has more prescribed cases than any other function but pow: every pair of zeros and infinities.
PROBE({.id = "simulation.inverse-trigonometry",
       .summary = "asin, acos, atan, atan2 and their pi forms are within their ulp bounds",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "The bounds are 4 to 6 ulp, and zeros, infinities and NaNs give what C99's annex F prescribes.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_accurate(gpu, {{"asin(x)", [](auto& a) { return std::asin(a.x); }, 4},
                          {"acos(x)", [](auto& a) { return std::acos(a.x); }, 4},
                          {"atan(x)", [](auto& a) { return std::atan(a.x); }, 5},
                          {"atan2(x, y)", [](auto& a) { return std::atan2(a.x, a.y); }, 6},
                          {"asinpi(x)", [](auto& a) { return std::asin(a.x) / exact_pi; }, 5},
                          {"acospi(x)", [](auto& a) { return std::acos(a.x) / exact_pi; }, 5},
                          {"atanpi(x)", [](auto& a) { return std::atan(a.x) / exact_pi; }, 5},
                          {"atan2pi(x, y)", [](auto& a) { return std::atan2(a.x, a.y) / exact_pi; }, 6}});
  }
}

// The textbook formulas cancel near zero, and overflow before the result does.
PROBE({.id = "simulation.hyperbolic-functions",
       .summary = "sinh, cosh, tanh and their inverses are within their ulp bounds",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "tanh and atanh are within 5 ulp and the others within 4, over the whole range of the type.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_accurate(gpu, {{"sinh(x)", [](auto& a) { return std::sinh(a.x); }, 4},
                          {"cosh(x)", [](auto& a) { return std::cosh(a.x); }, 4},
                          {"tanh(x)", [](auto& a) { return std::tanh(a.x); }, 5},
                          {"asinh(x)", [](auto& a) { return std::asinh(a.x); }, 4},
                          {"acosh(x)", [](auto& a) { return std::acosh(a.x); }, 4},
                          {"atanh(x)", [](auto& a) { return std::atanh(a.x); }, 5}});
  }
}

// Scaling the argument and calling the hardware's exp2 loses a bit for each bit of the result's exponent.
PROBE({.id = "simulation.exponentials",
       .summary = "exp, exp2, exp10 and expm1 are within their ulp bounds",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "Each is within 3 ulp, or 4 in the embedded profile.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_accurate(gpu, {{"exp(x)", [](auto& a) { return std::exp(a.x); }, 3},
                          {"exp2(x)", [](auto& a) { return std::exp2(a.x); }, 3},
                          {"exp10(x)", [](auto& a) { return std::pow(10, a.x); }, 3},
                          {"expm1(x)", [](auto& a) { return std::expm1(a.x); }, 3}});
  }
}

// Hardware logarithms have a small absolute error, which near 1 is a huge relative one.
PROBE({.id = "simulation.logarithms",
       .summary = "log, log2, log10 and log1p are within their ulp bounds",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "log1p is within 2 ulp and the others within 3; the embedded profile allows 4.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_accurate(gpu, {{"log(x)", [](auto& a) { return std::log(a.x); }, 3},
                          {"log2(x)", [](auto& a) { return std::log2(a.x); }, 3},
                          {"log10(x)", [](auto& a) { return std::log10(a.x); }, 3},
                          {"log1p(x)", [](auto& a) { return std::log1p(a.x); }, 2}});
  }
}

static Exact exact_powr(const Lane& a) {
  const bool indeterminate = ((a.x == 0 || std::isinf(a.x)) && a.y == 0) || (a.x == 1 && std::isinf(a.y));
  return a.x < 0 || indeterminate || std::isunordered(a.x, a.y) ? NAN : std::pow(std::abs(a.x), a.y);
}

// PoCL took an infinite exponent for an odd integer, so that pow(-INFINITY, INFINITY) was negative.
PROBE({.id = "simulation.powers",
       .summary = "pow and powr are within 16 ulp, and give the prescribed results for special values",
       .spec = c_spec("edge-case-behavior"),
       .rule = "pow follows C99's annex F. powr gives NaN for a negative base and for the indeterminate forms.",
       .reports = {"https://github.com/pocl/pocl/issues/2103", "https://github.com/pocl/pocl/issues/2324"},
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_accurate(gpu,
                    {{"pow(x, y)", [](auto& a) { return std::pow(a.x, a.y); }, 16}, {"powr(x, y)", exact_powr, 16}});
  }
}

static Exact exact_rootn(const Lane& a) {
  const bool odd = std::fmod(a.y, 2) != 0;
  return a.y == 0 || (a.x < 0 && !odd) ? NAN : std::copysign(std::pow(std::abs(a.x), 1 / a.y), odd ? a.x : 1);
}

// Some builds of PoCL multiply pown out, which rounds at every step: a base near 1 ends thousands of ulp off.
PROBE({.id = "simulation.integer-powers",
       .summary = "pown and rootn are within 16 ulp, for large exponents too",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "The bound of 16 ulp holds for every exponent, and a zero base gives prescribed results.",
       .reports = {"https://github.com/pocl/pocl/pull/2319"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Call pow with the exponent as a floating-point number in place of pown."}) {
  const auto power = [](const Lane& a) { return std::pow(a.x, a.y); };
  const Formula root{"rootn(x, convert_int#(y))", exact_rootn, 16};
  TRIGGER { expect_accurate(gpu, {{"pown(x, convert_int#(y))", power, 16}, root}, whole_y_sample); }
  WORKAROUND { expect_accurate(gpu, {{"pow(x, y)", power, 16}, root}, whole_y_sample); }
}

// hypot exists to avoid the overflow of squaring, and a double's square root has no tolerance at all.
PROBE({.id = "simulation.roots",
       .summary = "sqrt, rsqrt, cbrt and hypot are within their ulp bounds",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "For float the bounds are 3, 2, 2 and 4 ulp, or 4 in the embedded profile. sqrt of a double is "
               "correctly rounded.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    const double two = is_embedded(gpu) ? 4 : 2;
    auto formulas =
        for_types(real_lane_types(gpu), affordable_widths(gpu),
                  {{"sqrt(x)", [](auto& a) { return Exact(std::sqrt(double(a.x))); }, is_embedded(gpu) ? 4.0 : 3},
                   {"rsqrt(x)", [](auto& a) { return a.x == 0 ? any_result : 1 / std::sqrt(a.x); }, two},
                   {"cbrt(x)", [](auto& a) { return std::cbrt(a.x); }, two},
                   {"hypot(x, y)", [](auto& a) { return std::hypot(a.x, a.y); }, 4}});
    for (auto& f : formulas) f.ulps = f.code == "sqrt(x)" && f.type.name == "double" ? 0 : f.ulps;
    expect_formulas(gpu, formulas, real_sample);
  }
}

// erfc cannot be had as 1 - erf: far from zero it is tiny, and all of its digits count.
PROBE({.id = "simulation.error-functions",
       .summary = "erf and erfc are within 16 ulp",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "Both are within 16 ulp over the whole range of the type.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_accurate(gpu, {{"erf(x)", [](auto& a) { return std::erf(a.x); }, 16},
                          {"erfc(x)", [](auto& a) { return std::erfc(a.x); }, 16}});
  }
}

// libclc takes tgamma as the exponential of lgamma, which magnifies the error of the logarithm.
PROBE({.id = "simulation.gamma-function",
       .summary = "tgamma is within 16 ulp",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "tgamma is within 16 ulp, gives an infinity of the same sign at a zero, and NaN at a negative integer.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_accurate(gpu, {{"tgamma(x)", [](auto& a) { return std::tgamma(a.x); }, 16}});
  }
}

// Despite their name these take floats. They trade accuracy for speed, but keep every special case.
PROBE({.id = "simulation.reduced-accuracy-functions",
       .summary = "The half_ functions of a float are within 8192 ulp",
       .spec = c_spec("table-builtin-half-native-math"),
       .rule = "They have ten good bits and the edge cases of the full functions. Angles are limited to 2^16.",
       .builds_on = {"simulation.vector-types"},
       .workaround = "Call the functions without the half_ prefix."}) {
  const auto expect_ten_bits = [&](const std::string& prefix) {
    Formulas formulas{{"sin(x)", [](auto& a) { return std::abs(a.x) > 65536 ? any_result : std::sin(a.x); }},
                      {"cos(x)", [](auto& a) { return std::abs(a.x) > 65536 ? any_result : std::cos(a.x); }},
                      {"exp(x)", [](auto& a) { return std::exp(a.x); }},
                      {"exp2(x)", [](auto& a) { return std::exp2(a.x); }},
                      {"exp10(x)", [](auto& a) { return std::pow(10, a.x); }},
                      {"log(x)", [](auto& a) { return std::log(a.x); }},
                      {"log2(x)", [](auto& a) { return std::log2(a.x); }},
                      {"log10(x)", [](auto& a) { return std::log10(a.x); }},
                      {"sqrt(x)", [](auto& a) { return std::sqrt(a.x); }},
                      {"rsqrt(x)", [](auto& a) { return a.x == 0 ? any_result : 1 / std::sqrt(a.x); }}};
    for (auto& f : formulas) f = {prefix + f.code, f.exact, 8192};
    expect_formulas(gpu, for_types({real_lane_types(gpu)[0]}, {1}, formulas), real_sample);
  };
  TRIGGER { expect_ten_bits("half_"); }
  WORKAROUND { expect_ten_bits(""); }
}

// OpenMM measures these at start-up, from 0.0001 upwards, and uses only those whose relative error is below 1e-6.
PROBE({.id = "simulation.native-function-accuracy",
       .kind = Kind::portability,
       .summary = "native_sqrt, native_rsqrt, native_recip, native_exp and native_log are within 16 ulp",
       .spec = c_spec("table-builtin-half-native-math"),
       .rule = "The accuracy and the range of the native_ functions are up to the implementation.",
       .reports = {"https://github.com/openmm/openmm/blob/master/platforms/opencl/src/OpenCLContext.cpp"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Measure each native_ function at start-up, and call the full function where it falls short."}) {
  const auto expect_six_digits = [&](const std::string& prefix, const std::string& reciprocal) {
    const Formulas formulas{{prefix + "sqrt(x)", [](auto& a) { return std::sqrt(a.x); }, 16},
                            {prefix + "rsqrt(x)", [](auto& a) { return 1 / std::sqrt(a.x); }, 16},
                            {reciprocal, [](auto& a) { return 1 / a.x; }, 16},
                            {prefix + "exp(x)", [](auto& a) { return a.x > 88 ? any_result : std::exp(a.x); }, 16},
                            {prefix + "log(x)", [](auto& a) { return std::log(a.x); }, 16}};
    expect_formulas(gpu, for_types({lane_type<cl_float>("float")}, {1}, formulas),
                    [](auto&, size_t i, int, cl_ulong) { return 1e-4 * std::pow(exact_pi, i % 20); });
  };
  TRIGGER { expect_six_digits("native_", "native_recip(x)"); }
  WORKAROUND { expect_six_digits("", "1 / x"); }
}

}  // namespace clq
