// The operators and math built-ins of cl_khr_fp16.
#include "exact_math.hpp"
#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

static Exact normal_half(const Draw& draw) {
  const Exact value = real_sample(draw);
  return std::abs(value) < half_type.least_normal() ? std::copysign(0, value) : value;
}

static void computed_as_float(const SweepDevice&, SweepTrial& trial) {
  Formula& formula = trial.formula;
  if (formula.code.ends_with("(x)")) formula.code = "convert_half#(" + formula.name + "(convert_float#(x)))";
}

// A bound of 2 ulp or more is at most 1 ulp wider in the embedded profile.
static SweepSetup half_setup(const Gpu& gpu, Sampler sampler) {
  const auto claims = gpu.info<cl_device_fp_config>(CL_DEVICE_HALF_FP_CONFIG);
  skip_unless(has_ieee_754(claims), "the device's halves lack rounding to nearest or infinities");
  const auto as_claimed = [=](const SweepDevice& device, SweepTrial& trial) {
    trial.result.may_flush = !(claims & CL_FP_DENORM);
    if (device.embedded && trial.formula.ulps >= 2) ++trial.formula.ulps;
  };
  return {.sampler = sampler, .adjustments = {as_claimed}, .options = "-DHALF_ARITHMETIC", .needs_ieee_754 = false};
}

// The extension brings a half form of every math function, and drivers list it before their library has them.
PROBE(
    {.id = "simulation.half-arithmetic",
     .summary = "Operators and math functions on halves are within their bounds, on a device that lists cl_khr_fp16",
     .spec = c_spec("table-ulp-half-math"),
     .rule =
         "Sums and products are correctly rounded, and these functions are within 2 ulp, or 3 in the embedded profile.",
     .uses = {"half", "cl_khr_fp16", "floor", "sqrt", "exp", "log", "tanh"},
     .needs = {with_extension("cl_khr_fp16")},
     .builds_on = {"simulation.half-pointers"},
     .workaround = "Convert to float, call the function there, and convert back."},
    sweep_cases({&half_type}, {.always = {1, 2}},
                {{"add", "(x) + y", [](auto& a) { return a.x + a.y; }},
                 {"multiply", "(x) * y", [](auto& a) { return a.x * a.y; }},
                 {"floor", "floor(x)", [](auto& a) { return std::floor(a.x); }},
                 {"sqrt", "sqrt(x)", [](auto& a) { return std::sqrt(a.x); }, 1.5},
                 {"exp", "exp(x)", [](auto& a) { return std::exp(a.x); }, 2},
                 {"log", "log(x)", [](auto& a) { return std::log(a.x); }, 2},
                 {"tanh", "tanh(x)", [](auto& a) { return std::tanh(a.x); }, 2}})) {
  SweepSetup setup = half_setup(gpu, normal_half);
  TRIGGER { sweep(gpu, cases, setup); }
  WORKAROUND {
    setup.adjustments.emplace_back(computed_as_float);
    sweep(gpu, cases, setup);
  }
}

static Formulas inexact_half_functions() {
  return {{"sin", "sin(x)", [](auto& a) { return std::sin(a.x); }, 2},
          {"cos", "cos(x)", [](auto& a) { return std::cos(a.x); }, 2},
          {"tan", "tan(x)", [](auto& a) { return std::tan(a.x); }, 2.5},
          {"asin", "asin(x)", [](auto& a) { return std::asin(a.x); }, 2},
          {"acos", "acos(x)", [](auto& a) { return std::acos(a.x); }, 2},
          {"atan", "atan(x)", [](auto& a) { return std::atan(a.x); }, 2},
          {"sinh", "sinh(x)", [](auto& a) { return std::sinh(a.x); }, 2},
          {"cosh", "cosh(x)", [](auto& a) { return std::cosh(a.x); }, 2},
          {"asinh", "asinh(x)", [](auto& a) { return std::asinh(a.x); }, 2},
          {"acosh", "acosh(x)", [](auto& a) { return std::acosh(a.x); }, 2},
          {"atanh", "atanh(x)", [](auto& a) { return std::atanh(a.x); }, 2},
          {"exp2", "exp2(x)", [](auto& a) { return std::exp2(a.x); }, 2},
          {"expm1", "expm1(x)", [](auto& a) { return std::expm1(a.x); }, 2},
          {"log2", "log2(x)", [](auto& a) { return std::log2(a.x); }, 2},
          {"log10", "log10(x)", [](auto& a) { return std::log10(a.x); }, 2},
          {"log1p", "log1p(x)", [](auto& a) { return std::log1p(a.x); }, 2},
          {"cbrt", "cbrt(x)", [](auto& a) { return std::cbrt(a.x); }, 2},
          {"exp10", "exp10(x)", [](auto& a) { return std::pow(10, a.x); }, 2},
          {"sinpi", "sinpi(x)", exact_sinpi, 2},
          {"cospi", "cospi(x)", exact_cospi, 2},
          {"tanpi", "tanpi(x)", [](auto& a) { return exact_sinpi(a) / exact_cospi(a); }, 2},
          {"asinpi", "asinpi(x)", [](auto& a) { return std::asin(a.x) / exact_pi; }, 2},
          {"acospi", "acospi(x)", [](auto& a) { return std::acos(a.x) / exact_pi; }, 2},
          {"atanpi", "atanpi(x)", [](auto& a) { return std::atan(a.x) / exact_pi; }, 2},
          {"atan2", "atan2(x, y)", [](auto& a) { return std::atan2(a.x, a.y); }, 2},
          {"atan2pi", "atan2pi(x, y)", [](auto& a) { return std::atan2(a.x, a.y) / exact_pi; }, 2},
          {"hypot", "hypot(x, y)", [](auto& a) { return std::hypot(a.x, a.y); }, 2},
          {"rsqrt", "rsqrt(x)", exact_rsqrt, 1},
          {"divide", "(x) / y", [](auto& a) { return a.x / a.y; }, 1},
          {"pow", "pow(x, y)", exact_pow, 4},
          {"powr", "powr(x, y)", exact_powr, 4},
          {"erf", "erf(x)", [](auto& a) { return std::erf(a.x); }, 4},
          {"erfc", "erfc(x)", [](auto& a) { return std::erfc(a.x); }, 4}};
}

// A library that has no half form of a function converts to float and back. One that has may be less exact.
PROBE({.id = "simulation.half-transcendental-functions",
       .summary = "The trigonometric, exponential and power functions of halves are within their bounds",
       .spec = c_spec("table-ulp-half-math"),
       .rule = "Division and rsqrt are within 1 ulp, tan within 2.5, powers and error functions within 4, and the "
               "others within 2.",
       .uses = {"half", "cl_khr_fp16", "sin", "cos", "tan", "atan2", "pow", "hypot", "rsqrt"},
       .needs = {with_extension("cl_khr_fp16")},
       .builds_on = {"simulation.half-pointers"}},
      sweep_cases({&half_type}, scalar_by_default, inexact_half_functions())) {
  SweepSetup setup = half_setup(gpu, normal_half);
  setup.program_per_function = gpu.version() < Version{1, 2};  // As for the trigonometry of floats.
  TRIGGER { sweep(gpu, cases, setup); }
}

static Formulas exact_half_functions() {
  return {{"subtract", "(x) - y", [](auto& a) { return a.x - a.y; }},
          {"ceil", "ceil(x)", [](auto& a) { return std::ceil(a.x); }},
          {"trunc", "trunc(x)", [](auto& a) { return std::trunc(a.x); }},
          {"rint", "rint(x)", [](auto& a) { return std::rint(a.x); }},
          {"round", "round(x)", [](auto& a) { return std::round(a.x); }},
          {"logb", "logb(x)", [](auto& a) { return std::logb(a.x); }},
          {"fabs", "fabs(x)", [](auto& a) { return std::abs(a.x); }},
          {"copysign", "copysign(x, y)", exact_copysign},
          {"fdim", "fdim(x, y)", [](auto& a) { return a.x <= a.y ? 0 : a.x - a.y; }},
          {"fmin", "fmin(x, y)", exact_fmin},
          {"fmax", "fmax(x, y)", exact_fmax},
          {"minmag", "minmag(x, y)", exact_minmag},
          {"maxmag", "maxmag(x, y)", exact_maxmag},
          {"remainder", "remainder(x, y)", exact_remainder},
          {"fmod", "fmod(x, y)", [](auto& a) { return std::fmod(a.x, a.y); }},
          {"fma", "fma(x, y, z)", [](auto& a) { return std::fma(a.x, a.y, a.z); }},
          {"modf", "@# whole; results[i] = modf(x, &whole);", exact_modf}};
}

// Going through float is right for all of these but fma, which then rounds twice.
PROBE({.id = "simulation.half-exact-functions",
       .summary = "The math functions of halves that have only one right answer give it",
       .spec = c_spec("table-ulp-half-math"),
       .rule = "These are exact or correctly rounded.",
       .uses = {"half", "cl_khr_fp16", "rint", "round", "fmin", "fmax", "fmod", "remainder", "fma", "modf"},
       .needs = {with_extension("cl_khr_fp16")},
       .builds_on = {"simulation.half-pointers"}},
      sweep_cases({&half_type}, {.always = {1}, .one_of = {2, 3, 4, 8, 16}}, exact_half_functions())) {
  TRIGGER { sweep(gpu, cases, half_setup(gpu, normal_half)); }
}

// Eighths up to 1, so that the sums and products below need no rounding.
static Exact half_of_few_bits(const Draw& draw) { return (int(draw.random % 17) - 8) / Exact(8); }

static Formulas half_vector_functions() {
  constexpr double slack = 0x1p-7;  // The specification's bounds for these are a few roundings of a value below 4.
  return {{"dot", "dot((half4)(x, y, z, 1), (half4)(1, z, z, y))",
           [](auto& a) { return finite_only(a, a.x + (a.y + a.z) * a.z + a.y); }, 0, slack},
          {"cross", "cross((half3)(x, y, z), (half3)(z, 1, y)).x",
           [](auto& a) { return finite_only(a, a.y * a.y - a.z); }, 0, slack},
          {"length", "length((half3)(x, y, 1))", [](auto& a) { return std::hypot(a.x, a.y, Exact(1)); }, 0, slack},
          {"distance", "distance((half2)(x, 1), (half2)(y, 0))", [](auto& a) { return std::hypot(a.x - a.y, 1); }, 0,
           2 * slack},
          {"normalize", "normalize((half2)(x, 1)).y", [](auto& a) { return 1 / std::hypot(a.x, 1); }, 0, slack},
          {"clamp", "clamp(x, (half)-0.5f, (half)0.25f)",
           [](auto& a) { return finite_only(a, std::clamp(a.x, Exact(-0.5), Exact(0.25))); }},
          {"step", "step(x, y)", [](auto& a) { return Exact(a.y >= a.x); }},
          {"select", "select(x, y, (short)(z > 0))", [](auto& a) { return a.z > 0 ? a.y : a.x; }},
          {"shuffle", "shuffle((half2)(x, y), (ushort2)(1, 0)).x", [](auto& a) { return a.y; }},
          {"shuffle;mask=variable", "shuffle((half2)(x, y), (ushort2)((ushort)(z > 0))).x",
           [](auto& a) { return a.z > 0 ? a.y : a.x; }},
          {"shuffle2;mask=variable", "shuffle2((half4)(x), (half4)(y), (ushort4)((ushort)(z > 0 ? 6 : 1))).w",
           [](auto& a) { return a.z > 0 ? a.y : a.x; }}};
}

// PoCL 7 lists the extension, where it is built with it, and fails to link dot of halves. Intel's CPU runtime has no
// shuffle of halves, which shows only if the mask is not a constant.
PROBE({.id = "simulation.half-vector-functions",
       .summary = "The geometric, common and selecting functions take halves",
       .spec = c_spec("cl_khr_fp16"),
       .rule = "The extension adds half to the types of all of these.",
       .uses = {"half", "cl_khr_fp16", "dot", "cross", "length", "distance", "normalize", "clamp", "step", "select",
                "shuffle"},
       .reports = {"https://github.com/pocl/pocl/pull/2209"},
       .needs = {with_opencl(1, 1), with_extension("cl_khr_fp16")},
       .builds_on = {"simulation.half-pointers"}},
      sweep_cases({&half_type}, scalar_alone, half_vector_functions())) {
  TRIGGER { sweep(gpu, cases, half_setup(gpu, half_of_few_bits)); }
}

}  // namespace clq
