// Floating-point operators and fma, and what becomes of denormals.
#include <cfloat>

#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

static SweepCases copy_cases() {
  LaneTypes types = integer_types;
  types.insert(types.end(), real_types.begin(), real_types.end());
  return sweep_cases(types, sampled_widths, {{"copy", "x", [](auto& a) { return a.x; }}});
}

// Every sweep of a built-in reads and writes vectors this way, so a fault here would show in all of them.
PROBE({.id = "simulation.vector-types",
       .summary = "Scalars and vectors of every type are copied from one buffer to another unchanged",
       .spec = c_spec("built-in-vector-data-types"),
       .rule = "Every device has these vector types, with their lanes in order and a vector of three as large as one "
               "of four.",
       .uses = {"clBuildProgram"}},
      copy_cases()) {
  CONTROL { expect_values("the buffer", gpu.read<cl_int>(gpu.buffer<cl_int>({1, 2, 3})), {1, 2, 3}); }
  TRIGGER { sweep(gpu, cases, {.sampler = integer_sample, .needs_ieee_754 = false}); }
}

static SweepCases four_operations() {
  return sweep_cases(real_types, sampled_widths,
                     {{"add", "x + y", rounded_once<std::plus<>>},
                      {"subtract", "x - y", rounded_once<std::minus<>>},
                      {"multiply", "x * y", rounded_once<std::multiplies<>>},
                      {"divide", "x / y", rounded_once<std::divides<>>}});
}

static void with_division_bound(const SweepDevice& device, SweepTrial& trial) {
  if (trial.formula.name == "divide" && trial.type.name == "float") trial.formula.ulps = device.embedded ? 3 : 2.5;
}

// Multiplying by the reciprocal is close enough, except where the reciprocal of a huge divisor is flushed to zero.
PROBE({.id = "simulation.floating-point-operators",
       .summary = "Sums, differences and products are correctly rounded, and quotients within their bound",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "Only the division of floats has a tolerance: 2.5 ulp, or 3 in the embedded profile.",
       .uses = {"clBuildProgram"},
       .builds_on = {"simulation.vector-types"}},
      four_operations()) {
  TRIGGER { sweep(gpu, cases, {real_sample, {with_division_bound}}); }
}

static Exact exact_fma(const Lane& a) {
  const Exact result = a.type.bytes == 8 ? std::fma(double(a.x), double(a.y), double(a.z))
                                         : std::fma(float(a.x), float(a.y), float(a.z));
  if (result == 0) return a.x * a.y + a.z != 0 ? either_zero : result;
  return std::abs(result) <= a.type.least_normal() ? any_result : result;
}

static Exact error_of_product(const Lane& a) {
  const Exact product = nearest_in(a.type, rounded_once<std::multiplies<>>(a));
  return std::abs(product) <= FLT_MIN ? any_result : exact_fma({a.x, a.y, -product, a.type, a.result});
}

// Compensated sums take the rounding error of a product from fma, and get zero where it is a multiply and an add.
PROBE({.id = "simulation.fused-multiply-add",
       .summary = "fma rounds only once, whether or not the hardware has the instruction",
       .spec = c_spec("table-builtin-math"),
       .rule = "fma gives the correctly rounded sum of its third argument and the exact product of the first two.",
       .uses = {"fma"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, long_function_widths,
                  {{"fma", "fma(x, y, z)", exact_fma}, {"fma;z=-product", "fma(x, y, -(x * y))", error_of_product}})) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
}

static void with_denormals_kept(const SweepDevice& device, SweepTrial& trial) {
  skip_unless(trial.type.name == "double" || (device.floats & CL_FP_DENORM),
              "the device does not claim denormal floats");
  trial.result.may_flush = false;
}

// x is mostly denormal, and y every other time.
static Exact denormal_sample(const Draw& draw) {
  const Exact fraction = signed_fraction(draw);
  if (draw.operand == Operand::y && draw.index % 2 == 1) return 4 * fraction;
  const int bits_lost = int(draw.random % (draw.type.precision - 8));
  return std::ldexp(4 * fraction * draw.type.least_normal(), -bits_lost);
}

// Mesa's llvmpipe runs kernels with the processor set to flush, and that setting covers doubles too.
PROBE(
    {.id = "simulation.denormal-arithmetic",
     .summary = "Operators keep denormal operands and results, in each type for which the device claims them",
     .spec = c_spec("inf-nan-and-denormalized-numbers"),
     .rule =
         "Floats may be flushed to zero only without CL_FP_DENORM, and doubles never, unless a build option allows it.",
     .uses = {"clBuildProgram", "CL_FP_DENORM"},
     .builds_on = {"simulation.vector-types"}},
    four_operations()) {
  TRIGGER { sweep(gpu, cases, {denormal_sample, {with_denormals_kept, with_division_bound}}); }
}

static Formulas functions_of_denormals() {
  return {{"sqrt", "sqrt(x)", [](auto& a) { return std::sqrt(a.x); }, 4},
          {"rsqrt", "rsqrt(x)", [](auto& a) { return a.x == 0 ? any_result : 1 / std::sqrt(a.x); }, 4},
          {"cbrt", "cbrt(x)", [](auto& a) { return std::cbrt(a.x); }, 4},
          {"log", "log(x)", [](auto& a) { return std::log(a.x); }, 4},
          {"hypot", "hypot(x, y)", [](auto& a) { return std::hypot(a.x, a.y); }, 4},
          {"pow", "pow(x, y)", [](auto& a) { return std::pow(a.x, a.y); }, 16},
          {"fmod", "fmod(x, y)", [](auto& a) { return std::fmod(a.x, a.y); }},
          {"ldexp", "ldexp(x, -3)", [](auto& a) { return a.x / 8; }},
          {"logb", "logb(x)", [](auto& a) { return std::logb(a.x); }},
          {"floor", "floor(x)", [](auto& a) { return std::floor(a.x); }}};
}

static SweepCases denormal_function_cases() {
  SweepCases cases;
  for (const Formula& formula : functions_of_denormals()) {
    SweepWidths widths{.always = {1, 4}};
    if (formula.name == "fmod" || formula.name == "pow") widths.with_vector_unit = {2, 3, 8, 16};
    add_cases(cases, sweep_cases(real_types, widths, {formula}));
  }
  return cases;
}

static Exact always_one(const Draw&) { return 1; }

// The control is there to time a launch. A wrong value is the trigger's to report.
static void with_any_result(const SweepDevice&, SweepTrial& trial) {
  trial.formula.exact = [](const Lane&) { return any_result; };
}

// A function that takes the exponent from the bits of its argument has to normalise a denormal first. On a processor
// with AVX-512, PoCL's fmod of a wide vector does not return.
PROBE({.id = "simulation.denormal-functions",
       .summary = "Math functions keep their accuracy for denormal arguments, where the device claims denormals",
       .spec = c_spec("edge-case-behavior-in-flush-to-zero-mode"),
       .rule = "Only a device that flushes denormals may treat such an argument as zero.",
       .uses = names_of(functions_of_denormals()),
       .builds_on = {"simulation.denormal-arithmetic"},
       .symptom = Symptom::hang},
      denormal_function_cases()) {
  CONTROL { sweep(gpu, cases, {always_one, {with_denormals_kept, with_any_result}}); }
  TRIGGER {
    sweep(gpu, cases,
          {.sampler = denormal_sample, .adjustments = {with_denormals_kept}, .harmless_sampler = always_one});
  }
}

// Where denormals are flushed, x != y no longer means that x - y is safe to divide by.
PROBE({.id = "simulation.gradual-underflow",
       .kind = Kind::portability,
       .summary = "The difference of two tiny, unequal floats is not zero",
       .spec = c_spec("inf-nan-and-denormalized-numbers"),
       .rule = "A device may flush denormal floats to zero.",
       .uses = {"clBuildProgram", "CL_FP_DENORM"},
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
