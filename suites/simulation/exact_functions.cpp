// The math built-ins that have only one right answer.
#include <cfloat>

#include "exact_math.hpp"
#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

// Among the usual samples are four that adding a half would spoil.
static Exact hard_to_round(const Draw& draw) {
  const Exact big = std::ldexp(Exact(1), draw.type.precision - 1);
  const std::array<Exact, 4> spoiled{0.5 - 0.25 / big, big + 1, -big - 1, big - 0.5};
  const size_t spacing = sweep_samples / spoiled.size();
  return draw.index % spacing == 0 ? spoiled[draw.index / spacing] : real_sample(draw);
}

// Going through an integer loses the sign of zero and everything above 2^31; adding a half rounds twice.
PROBE({.id = "simulation.rounding-to-whole-numbers",
       .summary = "ceil, floor, trunc, rint and round are exact, ties and the sign of zero included",
       .spec = c_spec("additional-requirements-beyond-c99-tc2"),
       .rule = "rint takes a tie to the even number and round away from zero. A negative argument that rounds to zero "
               "gives -0.",
       .uses = {"ceil", "floor", "trunc", "rint", "round"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, sampled_widths,
                  {{"ceil", "ceil(x)", [](auto& a) { return std::ceil(a.x); }},
                   {"floor", "floor(x)", [](auto& a) { return std::floor(a.x); }},
                   {"trunc", "trunc(x)", [](auto& a) { return std::trunc(a.x); }},
                   {"rint", "rint(x)", [](auto& a) { return std::rint(a.x); }},
                   {"round", "round(x)", [](auto& a) { return std::round(a.x); }}})) {
  TRIGGER { sweep(gpu, cases, {hard_to_round}); }
}

static Exact quotient_of_zero_sample(const Draw& draw) { return draw.operand == Operand::x ? 1 + draw.index % 3 : 8; }

// Twice, since the last launch sets the trigger's deadline and the first may be mostly compiling.
static void expect_small_quotients(const Gpu& gpu, const CaseTable<SweepCase>& cases) {
  for (int run = 0; run < 2; ++run) sweep(gpu, cases, {quotient_of_zero_sample});
}

// Shader languages define these as x - y * trunc(x / y), which is noise once the quotient has too many digits. On a
// processor with AVX-512, PoCL does not return for some operands.
PROBE({.id = "simulation.remainders",
       .summary = "fmod and remainder are exact, however large the quotient",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "Both have an error of 0 ulp, and a zero result has the sign of the dividend.",
       .uses = {"fmod", "remainder"},
       .builds_on = {"simulation.vector-types"},
       .symptom = Symptom::hang},
      sweep_cases(real_types, long_function_widths,
                  {{"fmod", "fmod(x, y)", [](auto& a) { return std::fmod(a.x, a.y); }},
                   {"remainder", "remainder(x, y)", exact_remainder}})) {
  CONTROL { expect_small_quotients(gpu, cases); }
  TRIGGER { sweep(gpu, cases, {.sampler = real_sample, .harmless_sampler = quotient_of_zero_sample}); }
}

// The minimum instruction of x86 returns its second operand if either is NaN, which is wrong half of the time.
PROBE({.id = "simulation.floating-point-extremes",
       .summary = "fmin, fmax, minmag and maxmag pick the right operand, and pass over a NaN",
       .spec = c_spec("table-builtin-math"),
       .rule = "If just one argument is NaN, the result is the other.",
       .uses = {"fmin", "fmax", "minmag", "maxmag"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Test for NaN with isnan, and choose with select."},
      sweep_cases(real_types, sampled_widths,
                  {{"fmin", "fmin(x, y)", exact_fmin},
                   {"fmax", "fmax(x, y)", exact_fmax},
                   {"minmag", "minmag(x, y)", exact_minmag},
                   {"maxmag", "maxmag(x, y)", exact_maxmag},
                   {"fmin;y=scalar", "fmin(x, (@)0.5f)", [](auto& a) { return std::fmin(a.x, Exact(0.5)); }},
                   {"fmax;y=scalar", "fmax(x, (@)0.5f)", [](auto& a) { return std::fmax(a.x, Exact(0.5)); }}})) {
  const auto if_in_version = [](const SweepDevice& device, SweepTrial& trial) {
    skip_unless(!trial.formula.name.ends_with("mag") || device.version >= Version{1, 1},
                "the device is older than OpenCL 1.1");
  };
  TRIGGER { sweep(gpu, cases, {real_sample, {if_in_version}}); }
  WORKAROUND {
    const auto by_comparing =
        with_code({{"fmin", "isnan(x) | isless(y, x) ? y : x"},
                   {"fmax", "isnan(x) | isless(x, y) ? y : x"},
                   {"fmin;y=scalar", "x < (@)0.5f ? x : (@#)0.5f"},
                   {"fmax;y=scalar", "x > (@)0.5f ? x : (@#)0.5f"},
                   {"minmag", "isnan(x) | isless(fabs(y), fabs(x)) | (isequal(y, -x) & isless(y, x)) ? y : x"},
                   {"maxmag", "isnan(x) | isless(fabs(x), fabs(y)) | (isequal(y, -x) & isless(x, y)) ? y : x"}});
    sweep(gpu, cases, {real_sample, {if_in_version, by_comparing}});
  }
}

static Exact exact_nextafter(const Lane& a) {
  if (std::abs(a.x) <= a.type.least_normal()) return any_result;  // simulation.neighbours-of-zero has these.
  return a.type.bytes == 8 ? std::nextafter(double(a.x), double(a.y)) : std::nextafter(float(a.x), float(a.y));
}

// These work on the bits of a number, where a comparison would miss -0 and NaN.
PROBE({.id = "simulation.signs-and-neighbours",
       .summary = "fabs, copysign, fdim and nextafter are exact",
       .spec = c_spec("table-builtin-math"),
       .rule =
           "All are exact or correctly rounded. fdim of a NaN is NaN, and nextafter of equal arguments is the second.",
       .uses = {"fabs", "copysign", "fdim", "nextafter"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, sampled_widths,
                  {{"fabs", "fabs(x)", [](auto& a) { return std::abs(a.x); }},
                   {"copysign", "copysign(x, y)", exact_copysign},
                   {"fdim", "fdim(x, y)", [](auto& a) { return a.x <= a.y ? 0 : rounded_once<std::minus<>>(a); }},
                   {"nextafter", "nextafter(x, y)", exact_nextafter}})) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
}

static Exact exact_ilogb(const Lane& a) { return std::isnormal(a.x) ? std::logb(a.x) : any_result; }

// Multiplying by 2^n overflows in the factor, for exponents whose result is still in range.
PROBE({.id = "simulation.exponent-functions",
       .summary = "ldexp, logb and ilogb are exact over the whole range of exponents",
       .spec = c_spec("table-builtin-math"),
       .rule = "ldexp is correctly rounded for any integer, and logb and ilogb give the exponent exactly.",
       .uses = {"ldexp", "logb", "ilogb"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, sampled_widths,
                  {{"ldexp", "ldexp(x, convert_int#(y))", [](auto& a) { return std::ldexp(a.x, int(a.y)); }},
                   {"logb", "logb(x)", [](auto& a) { return std::logb(a.x); }},
                   {"ilogb", "convert_@#(ilogb(x))", exact_ilogb}})) {
  TRIGGER { sweep(gpu, cases, {whole_y_sample}); }
}

// The two macros may be equal, and FP_ILOGBNAN may be what ilogb gives for an infinity.
static Exact recognised_as_zero(const Lane& a) { return a.x == 0 || std::isnormal(a.x) ? a.x == 0 : any_result; }

static Exact recognised_as_nan(const Lane& a) {
  return std::isnan(a.x) || std::isnormal(a.x) ? std::isnan(a.x) : any_result;
}

// PoCL on 64-bit Arm took the function from the C library and the macros from its own header, and they disagreed.
PROBE({.id = "simulation.ilogb-of-special-values",
       .summary = "ilogb of zero and of NaN equal FP_ILOGB0 and FP_ILOGBNAN",
       .spec = c_spec("floating-point-macros-and-pragmas"),
       .rule = "Each macro may have one of two values, but it is the value that ilogb returns.",
       .uses = {"ilogb", "FP_ILOGB0", "FP_ILOGBNAN"},
       .reports = {"https://github.com/pocl/pocl/issues/612"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Test the argument for zero and NaN, not the result against the macros."},
      sweep_cases(real_types, scalar_by_default,
                  {{"FP_ILOGB0", "ilogb(x) == FP_ILOGB0", recognised_as_zero},
                   {"FP_ILOGBNAN", "ilogb(x) == FP_ILOGBNAN", recognised_as_nan}})) {
  const auto with_one_for_true = [](const SweepDevice&, SweepTrial& trial) {
    if (trial.width > 1) trial.formula.code = "convert_@#(-(" + trial.formula.code + "))";
  };
  TRIGGER { sweep(gpu, cases, {real_sample, {with_one_for_true}}); }
  WORKAROUND {
    const auto by_argument = with_code({{"FP_ILOGB0", "x == 0"}, {"FP_ILOGBNAN", "isnan(x)"}});
    sweep(gpu, cases, {real_sample, {by_argument, with_one_for_true}});
  }
}

static Exact exact_fract(const Lane& a) {
  if (std::isnan(a.x)) return NAN;
  if (a.x == 0 || std::isinf(a.x)) return std::copysign(0, a.x);
  const Exact fraction = a.type.bytes == 8 ? double(a.x) - std::floor(double(a.x)) : a.x - std::floor(a.x);
  return fraction == 0 ? either_zero : std::min(fraction, 1 - std::ldexp(Exact(1), -a.type.precision));
}

static Exact exact_frexp(const Lane& a) { return std::isnormal(a.x) ? std::ldexp(a.x, -1 - std::ilogb(a.x)) : a.x; }

static Exact exponent_of_frexp(const Lane& a) { return std::isnormal(a.x) ? std::logb(a.x) + 1 : 0; }

// A fraction must stay below 1 even where x - floor(x) rounds up to it, as it does for a tiny negative x.
PROBE({.id = "simulation.splitting-functions",
       .summary = "fract, modf and frexp return one part of a number and store the other",
       .spec = c_spec("additional-requirements-beyond-c99-tc2"),
       .rule = "The parts are exact, and zeros, infinities and NaN each have a prescribed pair of them.",
       .uses = {"fract", "modf", "frexp"},
       .builds_on = {"simulation.vector-types", "simulation.vector-load-store"}},
      sweep_cases(real_types, sampled_widths,
                  {{"fract;returned", "@# n; results[i] = fract(x, &n);", exact_fract},
                   {"fract;stored", "fract(x, results + i);", [](auto& a) { return std::floor(a.x); }},
                   {"modf;returned", "@# n; results[i] = modf(x, &n);", exact_modf},
                   {"modf;stored", "modf(x, results + i);", [](auto& a) { return std::trunc(a.x); }},
                   {"frexp;returned", "int# n; results[i] = frexp(x, &n);", exact_frexp},
                   {"frexp;stored", "int# n; frexp(x, &n); results[i] = convert_@#(n);", exponent_of_frexp}})) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
}

static Exact low_quotient_bits(const Lane& a) {
  constexpr int modulus = 1 << 7;
  const Exact divisor = std::abs(a.y);
  const Exact part = std::fmod(std::abs(a.x), modulus * divisor);
  const Exact bits = std::fmod(std::round((part - std::remainder(part, divisor)) / divisor), modulus);
  return bits > 0 ? std::copysign(bits, a.x * a.y) : 0;
}

// C99 asks for three bits of the quotient and OpenCL for seven, so the C library's remquo will not do.
PROBE({.id = "simulation.remainder-with-quotient",
       .summary = "remquo returns the remainder and stores seven bits of the quotient",
       .spec = c_spec("table-builtin-math"),
       .rule = "It stores the low seven bits of the rounded quotient with that quotient's sign, or 0 where the result "
               "is NaN.",
       .uses = {"remquo"},
       .builds_on = {"simulation.vector-types", "simulation.vector-load-store"},
       .symptom = Symptom::hang},
      sweep_cases(real_types, long_function_widths,
                  {{"remquo;returned", "int# n; results[i] = remquo(x, y, &n);", exact_remainder},
                   {"remquo;stored", "int# n; remquo(x, y, &n); results[i] = convert_@#(n % 128);",
                    low_quotient_bits}})) {
  CONTROL { expect_small_quotients(gpu, cases); }
  TRIGGER { sweep(gpu, cases, {.sampler = real_sample, .harmless_sampler = quotient_of_zero_sample}); }
}

// Results are compared as bits. Without denormals a float may step to zero or the least normal number instead.
template <class Real, class Bits>
static void expect_neighbours_of_zero(const Gpu& gpu, const std::string& type, bool has_denormals) {
  constexpr Real least_normal = std::numeric_limits<Real>::min(), zero = 0;
  std::vector<Real> from{zero, -zero, least_normal, -least_normal, 2 * least_normal};
  if (has_denormals) from.insert(from.end(), {std::numeric_limits<Real>::denorm_min(), -least_normal / 2});
  constexpr size_t row = 16;
  constexpr std::array widths{1, 2, 4, 8, 16};
  std::vector<Real> operands(2 * row);
  for (size_t i = 0; i < row; ++i) {
    operands[i] = from[i / 2 % from.size()];
    operands[row + i] = i % 2 == 0 ? 1 : -1;
  }
  std::string source = type == "double" ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
  source +=
      text("kernel void k(global ", type, "* out, global ", type, "* in) {\n  const size_t i = get_global_id(0);\n");
  for (size_t n = 0; n < widths.size(); ++n) {
    const std::string vectors = text("((global ", type, width_suffix(widths[n]), "*)");
    source += text("  if (i < ", row / widths[n], ") ", vectors, "(out + ", n * row, "))[i] = nextafter(", vectors,
                   "in)[i], ", vectors, "(in + ", row, "))[i]);\n");
  }
  const auto out = gpu.run(gpu.kernel(source + "}\n"), std::vector<Bits>(widths.size() * row, 1U << 30), row, 1,
                           gpu.buffer(operands));
  for (size_t i = 0; i < out.size(); ++i) {
    const Real x = operands[i % row], towards = operands[row + i % row];
    const Real exact = std::nextafter(x, towards), observed = std::bit_cast<Real>(out[i]);
    const bool may_differ = !has_denormals && std::abs(exact) < least_normal;
    if (may_differ && (observed == 0 || (x == 0 && observed == towards * least_normal))) continue;
    if (exact == 0 && observed == 0) continue;
    expect_equal(text("the bits of nextafter(", x, ", ", towards, ") in a ", type, width_suffix(widths[i / row])),
                 out[i], std::bit_cast<Bits>(exact));
  }
}

// Adding one to the bits is right everywhere else. At zero the sign has to change, and below it the direction.
PROBE({.id = "simulation.neighbours-of-zero",
       .summary = "nextafter steps away from zero, and into and through the denormals, in scalars and vectors",
       .spec = c_spec("additional-requirements-beyond-c99-tc2"),
       .rule = "The neighbour of a zero is the least denormal, or the least normal number where denormals are flushed.",
       .uses = {"nextafter"},
       .needs = {with_full_profile},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    cases.check<"float">([&] {
      const bool has_denormals = gpu.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM;
      expect_neighbours_of_zero<cl_float, cl_uint>(gpu, "float", has_denormals);
    });
    cases.check<"double">([&] {
      with_doubles(gpu);
      const bool has_denormals = gpu.info<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) & CL_FP_DENORM;
      expect_neighbours_of_zero<cl_double, cl_ulong>(gpu, "double", has_denormals);
    });
  }
}

}  // namespace clq
