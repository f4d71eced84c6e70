// Floating-point operators, and the math built-ins that have only one right answer.
#include <cfloat>

#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

static void expect_exact(const Gpu& gpu, const Formulas& formulas, Sample sample = real_sample) {
  expect_formulas(gpu, for_types(real_lane_types(gpu), every_width(gpu), formulas), sample);
}

// Every sweep of a built-in reads and writes vectors this way, so a fault here would show in all of them.
PROBE({.id = "simulation.vector-types",
       .summary = "Scalars and vectors of every type are copied from one buffer to another unchanged",
       .spec = c_spec("built-in-vector-data-types"),
       .rule = "Every device has these vector types, with their lanes in order and a vector of three as large as one "
               "of four."}) {
  const Formulas copy{{"x", [](auto& a) { return a.x; }}};
  CONTROL { expect_values("the buffer", gpu.read<cl_int>(gpu.buffer<cl_int>({1, 2, 3})), {1, 2, 3}); }
  TRIGGER { expect_formulas(gpu, for_types(all_lane_types(gpu), every_width(gpu), copy), integer_sample); }
}

// Rounding a long double to a double would round twice, so doubles are computed as doubles.
template <class Operation>
Exact rounded_once(const Lane& a) {
  return a.type.bytes == 8 ? Operation()(double(a.x), double(a.y)) : Operation()(a.x, a.y);
}

static Formulas four_operations(const Gpu& gpu, const std::vector<LaneType>& types) {
  auto formulas = for_types(types, every_width(gpu),
                            {{"x + y", rounded_once<std::plus<>>},
                             {"x - y", rounded_once<std::minus<>>},
                             {"x * y", rounded_once<std::multiplies<>>},
                             {"x / y", rounded_once<std::divides<>>}});
  for (auto& f : formulas) f.ulps = f.code != "x / y" || f.type.name == "double" ? 0 : is_embedded(gpu) ? 3 : 2.5;
  return formulas;
}

// Multiplying by the reciprocal is close enough, except where the reciprocal of a huge divisor is flushed to zero.
PROBE({.id = "simulation.floating-point-operators",
       .summary = "Sums, differences and products are correctly rounded, and quotients within their bound",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "Only the division of floats has a tolerance: 2.5 ulp, or 3 in the embedded profile.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER { expect_formulas(gpu, four_operations(gpu, real_lane_types(gpu)), real_sample); }
}

static Exact exact_fma(Exact x, Exact y, Exact z, const LaneType& type) {
  const Exact result =
      type.bytes == 8 ? std::fma(double(x), double(y), double(z)) : std::fma(float(x), float(y), float(z));
  return result != 0 && std::abs(result) <= (type.bytes == 8 ? DBL_MIN : FLT_MIN) ? any_result
         : result == 0 && x * y + z != 0                                          ? either_zero
                                                                                  : result;
}

// Compensated sums take the rounding error of a product from fma, and get zero where it is a multiply and an add.
PROBE({.id = "simulation.fused-multiply-add",
       .summary = "fma rounds only once, whether or not the hardware has the instruction",
       .spec = c_spec("table-builtin-math"),
       .rule = "fma gives the correctly rounded sum of its third argument and the exact product of the first two.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    const auto product_error = [](const Lane& a) {
      const Exact product = nearest_in(a.type, rounded_once<std::multiplies<>>(a));
      return std::abs(product) <= FLT_MIN ? any_result : exact_fma(a.x, a.y, -product, a.type);
    };
    expect_formulas(gpu,
                    for_types(real_lane_types(gpu), affordable_widths(gpu),
                              {{"fma(x, y, z)", [](auto& a) { return exact_fma(a.x, a.y, a.z, a.type); }},
                               {"fma(x, y, -(x * y))", product_error}}),
                    real_sample);
  }
}

// Going through an integer loses the sign of zero and everything above 2^31; adding a half rounds twice.
PROBE({.id = "simulation.rounding-to-whole-numbers",
       .summary = "ceil, floor, trunc, rint and round are exact, ties and the sign of zero included",
       .spec = c_spec("additional-requirements-beyond-c99-tc2"),
       .rule = "rint takes a tie to the even number and round away from zero. A negative argument that rounds to zero "
               "gives -0.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_exact(gpu,
                 {{"ceil(x)", [](auto& a) { return std::ceil(a.x); }},
                  {"floor(x)", [](auto& a) { return std::floor(a.x); }},
                  {"trunc(x)", [](auto& a) { return std::trunc(a.x); }},
                  {"rint(x)", [](auto& a) { return std::rint(a.x); }},
                  {"round(x)", [](auto& a) { return std::round(a.x); }}},
                 [](auto& type, size_t i, int operand, cl_ulong random) {
                   const Exact big = std::ldexp(1.0L, type.precision - 1);
                   const Exact spoiled_by_adding_a_half[] = {0.5 - 0.25 / big, big + 1, -big - 1, big - 0.5};
                   return i % 256 == 0 ? spoiled_by_adding_a_half[i / 256] : real_sample(type, i, operand, random);
                 });
  }
}

static Exact quotient_of_zero_sample(const LaneType&, size_t i, int operand, cl_ulong) {
  return operand == 0 ? 1 + i % 3 : 8;
}

// Twice, since the last launch sets the trigger's deadline and the first may be mostly compiling.
static void expect_small_quotients(const Gpu& gpu, const Formulas& formulas) {
  for (int run = 0; run < 2; ++run) expect_formulas(gpu, formulas, quotient_of_zero_sample);
}

// Shader languages define these as x - y * trunc(x / y), which is noise once the quotient has too many digits. On a
// processor with AVX-512, PoCL does not return for some operands.
PROBE({.id = "simulation.remainders",
       .summary = "fmod and remainder are exact, however large the quotient",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "Both have an error of 0 ulp, and a zero result has the sign of the dividend.",
       .builds_on = {"simulation.vector-types"},
       .symptom = Symptom::hang}) {
  const auto formulas = for_types(real_lane_types(gpu), affordable_widths(gpu),
                                  {{"fmod(x, y)", [](auto& a) { return std::fmod(a.x, a.y); }},
                                   {"remainder(x, y)", [](auto& a) { return std::remainder(a.x, a.y); }}});
  CONTROL { expect_small_quotients(gpu, formulas); }
  TRIGGER { expect_formulas(gpu, formulas, real_sample); }
}

static Exact either_if_zeros(const Lane& a, Exact result) { return a.x == 0 && a.y == 0 ? either_zero : result; }

// The minimum instruction of x86 returns its second operand if either is NaN, which is wrong half of the time.
PROBE({.id = "simulation.floating-point-extremes",
       .summary = "fmin, fmax, minmag and maxmag pick the right operand, and pass over a NaN",
       .spec = c_spec("table-builtin-math"),
       .rule = "If just one argument is NaN, the result is the other.",
       .builds_on = {"simulation.vector-types"},
       .workaround = "Test for NaN with isnan, and choose with select."}) {
  const auto least = [](const Lane& a) { return either_if_zeros(a, std::fmin(a.x, a.y)); };
  const auto most = [](const Lane& a) { return either_if_zeros(a, std::fmax(a.x, a.y)); };
  TRIGGER {
    Formulas formulas{{"fmin(x, y)", least}, {"fmax(x, y)", most}};
    if (gpu.version() >= Version{1, 1}) {
      formulas.push_back({"minmag(x, y)", [](auto& a) {
                            return std::abs(a.x) < std::abs(a.y)   ? a.x
                                   : std::abs(a.y) < std::abs(a.x) ? a.y
                                                                   : either_if_zeros(a, std::fmin(a.x, a.y));
                          }});
      formulas.push_back({"maxmag(x, y)", [](auto& a) {
                            return std::abs(a.x) > std::abs(a.y)   ? a.x
                                   : std::abs(a.y) > std::abs(a.x) ? a.y
                                                                   : either_if_zeros(a, std::fmax(a.x, a.y));
                          }});
    }
    expect_exact(gpu, formulas);
  }
  WORKAROUND {
    expect_exact(gpu, {{"isnan(x) | isless(y, x) ? y : x", least}, {"isnan(x) | isless(x, y) ? y : x", most}});
  }
}

static Exact exact_nextafter(const Lane& a) {
  if (std::abs(a.x) <= FLT_MIN) return any_result;  // Its neighbour may be denormal.
  return a.type.bytes == 8 ? std::nextafter(double(a.x), double(a.y)) : std::nextafter(float(a.x), float(a.y));
}

// These work on the bits of a number, where a comparison would miss -0 and NaN.
PROBE({.id = "simulation.signs-and-neighbours",
       .summary = "fabs, copysign, fdim and nextafter are exact",
       .spec = c_spec("table-builtin-math"),
       .rule =
           "All are exact or correctly rounded. fdim of a NaN is NaN, and nextafter of equal arguments is the second.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_exact(gpu,
                 {{"fabs(x)", [](auto& a) { return std::abs(a.x); }},
                  {"copysign(x, y)", [](auto& a) { return std::isnan(a.y) ? any_result : std::copysign(a.x, a.y); }},
                  {"fdim(x, y)", [](auto& a) { return a.x <= a.y ? 0 : rounded_once<std::minus<>>(a); }},
                  {"nextafter(x, y)", exact_nextafter}});
  }
}

// Multiplying by 2^n overflows in the factor, for exponents whose result is still in range.
PROBE({.id = "simulation.exponent-functions",
       .summary = "ldexp, logb and ilogb are exact over the whole range of exponents",
       .spec = c_spec("table-builtin-math"),
       .rule = "ldexp is correctly rounded for any integer, and logb and ilogb give the exponent exactly.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_exact(gpu,
                 {{"ldexp(x, convert_int#(y))", [](auto& a) { return std::ldexp(a.x, int(a.y)); }},
                  {"logb(x)", [](auto& a) { return std::logb(a.x); }},
                  {"convert_@#(ilogb(x))", [](auto& a) { return std::isnormal(a.x) ? std::logb(a.x) : any_result; }}},
                 whole_y_sample);
  }
}

// PoCL on 64-bit Arm took the function from the C library and the macros from its own header, and they disagreed.
PROBE({.id = "simulation.ilogb-of-special-values",
       .summary = "ilogb of zero and of NaN equal FP_ILOGB0 and FP_ILOGBNAN",
       .spec = c_spec("floating-point-macros-and-pragmas"),
       .rule = "Each macro may have one of two values, but it is the value that ilogb returns.",
       .reports = {"https://github.com/pocl/pocl/issues/612"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Test the argument for zero and NaN, not the result against the macros."}) {
  const auto expect_recognised = [&](const std::string& zero, const std::string& nan) {
    const Formulas tests{
        {zero, [](auto& a) { return a.x == 0 || std::isnormal(a.x) ? a.x == 0 : any_result; }},
        {nan, [](auto& a) { return std::isnan(a.x) || std::isnormal(a.x) ? std::isnan(a.x) : any_result; }}};
    expect_formulas(gpu, for_types(real_lane_types(gpu), {1}, tests), real_sample);
  };
  TRIGGER { expect_recognised("ilogb(x) == FP_ILOGB0", "ilogb(x) == FP_ILOGBNAN"); }
  WORKAROUND { expect_recognised("x == 0", "isnan(x)"); }
}

static Exact exact_fract(const Lane& a) {
  if (a.x == 0 || !std::isfinite(a.x)) return std::isnan(a.x) ? NAN : std::copysign(0, a.x);
  const Exact fraction = a.type.bytes == 8 ? double(a.x) - std::floor(double(a.x)) : a.x - std::floor(a.x);
  return fraction == 0 ? either_zero : std::min(fraction, 1 - std::ldexp(1.0L, -a.type.precision));
}

// A fraction must stay below 1 even where x - floor(x) rounds up to it, as it does for a tiny negative x.
PROBE({.id = "simulation.splitting-functions",
       .summary = "fract, modf and frexp return one part of a number and store the other",
       .spec = c_spec("additional-requirements-beyond-c99-tc2"),
       .rule = "The parts are exact, and zeros, infinities and NaN each have a prescribed pair of them.",
       .builds_on = {"simulation.vector-types", "simulation.vector-load-store"}}) {
  TRIGGER {
    expect_exact(gpu, {{"@# n; results[i] = fract(x, &n);", exact_fract},
                       {"fract(x, results + i);", [](auto& a) { return std::floor(a.x); }},
                       {"@# n; results[i] = modf(x, &n);",
                        [](auto& a) { return std::copysign(std::isinf(a.x) ? 0 : a.x - std::trunc(a.x), a.x); }},
                       {"modf(x, results + i);", [](auto& a) { return std::trunc(a.x); }},
                       {"int# n; results[i] = frexp(x, &n);",
                        [](auto& a) { return std::isnormal(a.x) ? std::ldexp(a.x, -1 - std::ilogb(a.x)) : a.x; }},
                       {"int# n; frexp(x, &n); results[i] = convert_@#(n);",
                        [](auto& a) { return std::isnormal(a.x) ? std::logb(a.x) + 1 : 0; }}});
  }
}

static Exact low_quotient_bits(const Lane& a) {
  const Exact divisor = std::abs(a.y), part = std::fmod(std::abs(a.x), 128 * divisor);
  const Exact bits = std::fmod(std::round((part - std::remainder(part, divisor)) / divisor), 128);
  return bits > 0 ? std::copysign(bits, a.x * a.y) : 0;
}

// C99 asks for three bits of the quotient and OpenCL for seven, so the C library's remquo will not do.
PROBE({.id = "simulation.remainder-with-quotient",
       .summary = "remquo returns the remainder and stores seven bits of the quotient",
       .spec = c_spec("table-builtin-math"),
       .rule = "It stores the low seven bits of the rounded quotient with that quotient's sign, or 0 where the result "
               "is NaN.",
       .builds_on = {"simulation.vector-types", "simulation.vector-load-store"},
       .symptom = Symptom::hang}) {
  const auto formulas =
      for_types(real_lane_types(gpu), affordable_widths(gpu),
                {{"int# n; results[i] = remquo(x, y, &n);", [](auto& a) { return std::remainder(a.x, a.y); }},
                 {"int# n; remquo(x, y, &n); results[i] = convert_@#(n % 128);", low_quotient_bits}});
  CONTROL { expect_small_quotients(gpu, formulas); }
  TRIGGER { expect_formulas(gpu, formulas, real_sample); }
}

static std::vector<LaneType> types_with_denormals(const Gpu& gpu) {
  auto types = real_lane_types(gpu);
  for (auto& type : types) type.may_flush = false;
  if (!(gpu.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM)) types.erase(types.begin());
  skip_unless(!types.empty(), "the device claims denormals for no type");
  return types;
}

// x is mostly denormal, and y every other time.
static Exact denormal_sample(const LaneType& type, size_t i, int operand, cl_ulong random) {
  const Exact unit = std::ldexp(Exact(cl_long(random)), -63);
  if (operand == 1 && i % 2 == 1) return 4 * unit;
  return std::ldexp(unit, 3 - std::ilogb(type.highest) - int(random % (type.precision - 8)));
}

// Mesa's llvmpipe runs kernels with the processor set to flush, and that setting covers doubles too.
PROBE(
    {.id = "simulation.denormal-arithmetic",
     .summary = "Operators keep denormal operands and results, in each type for which the device claims them",
     .spec = c_spec("inf-nan-and-denormalized-numbers"),
     .rule =
         "Floats may be flushed to zero only without CL_FP_DENORM, and doubles never, unless a build option allows it.",
     .builds_on = {"simulation.vector-types"}}) {
  TRIGGER { expect_formulas(gpu, four_operations(gpu, types_with_denormals(gpu)), denormal_sample); }
}

// A function that takes the exponent from the bits of its argument has to normalise a denormal first.
PROBE({.id = "simulation.denormal-functions",
       .summary = "Math functions keep their accuracy for denormal arguments, where the device claims denormals",
       .spec = c_spec("edge-case-behavior-in-flush-to-zero-mode"),
       .rule = "Only a device that flushes denormals may treat such an argument as zero.",
       .builds_on = {"simulation.denormal-arithmetic"}}) {
  TRIGGER {
    expect_formulas(gpu,
                    for_types(types_with_denormals(gpu), {1, 4},
                              {{"sqrt(x)", [](auto& a) { return std::sqrt(a.x); }, 4},
                               {"rsqrt(x)", [](auto& a) { return a.x == 0 ? any_result : 1 / std::sqrt(a.x); }, 4},
                               {"cbrt(x)", [](auto& a) { return std::cbrt(a.x); }, 4},
                               {"log(x)", [](auto& a) { return std::log(a.x); }, 4},
                               {"hypot(x, y)", [](auto& a) { return std::hypot(a.x, a.y); }, 4},
                               {"pow(x, y)", [](auto& a) { return std::pow(a.x, a.y); }, 16},
                               {"fmod(x, y)", [](auto& a) { return std::fmod(a.x, a.y); }},
                               {"ldexp(x, -3)", [](auto& a) { return a.x / 8; }},
                               {"logb(x)", [](auto& a) { return std::logb(a.x); }},
                               {"floor(x)", [](auto& a) { return std::floor(a.x); }}}),
                    denormal_sample);
  }
}

// Where denormals are flushed, x != y no longer means that x - y is safe to divide by.
PROBE({.id = "simulation.gradual-underflow",
       .kind = Kind::portability,
       .summary = "The difference of two tiny, unequal floats is not zero",
       .spec = c_spec("inf-nan-and-denormalized-numbers"),
       .rule = "A device may flush denormal floats to zero.",
       .workaround = "Scale the operands up by a power of two before subtracting them."}) {
  const auto expect_difference = [&](float unit, float scale) {
    const auto kernel = gpu.kernel(R"(kernel void k(global float* v, float scale) {
                                        volatile float x = v[0] * scale, y = v[1] * scale;
                                        v[0] = x - y;
                                      })");
    expect_equal("x - y", gpu.run<cl_float>(kernel, {1.5F * unit, unit}, 1, 1, scale)[0], unit * scale / 2);
  };
  CONTROL { expect_difference(1, 1); }
  TRIGGER { expect_difference(FLT_MIN, 1); }
  WORKAROUND { expect_difference(FLT_MIN, 0x1p24F); }
}

}  // namespace clq
