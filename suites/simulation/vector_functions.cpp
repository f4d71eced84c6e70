// The common, relational and shuffle built-ins.
#include <bit>
#include <cstring>

#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

static Formulas common_functions() {
  return {
      {"clamp", "clamp(x, (@)-2, (@)3)",
       [](auto& a) { return a.x == 0 ? either_zero : std::fmin(std::fmax(a.x, -2), 3); }},
      {"min", "min(x, y)", [](auto& a) { return finite_only(a, std::min(a.x, a.y)); }},
      {"max", "max(x, y)", [](auto& a) { return finite_only(a, std::max(a.x, a.y)); }},
      {"step", "step(x, y)", [](auto& a) { return a.y < a.x ? either_zero : 1; }},
      {"sign", "sign(x)", [](auto& a) { return std::isnan(a.x) ? either_zero : std::copysign(Exact(a.x != 0), a.x); }},
      {"degrees", "degrees(x)", [](auto& a) { return a.x * 180 / exact_pi; }, 2},
      {"radians", "radians(x)", [](auto& a) { return a.x / 180 * exact_pi; }, 2}};
}

// These come from shading languages, whose versions are looser about NaN and the sign of zero. Intel's CPU runtime
// gives 0 for the step of a NaN in a vector, and 1 in a scalar.
PROBE({.id = "simulation.common-functions",
       .summary = "clamp, min, max, step, sign, degrees and radians give the specified results",
       .spec = c_spec("common-functions"),
       .rule = "sign keeps the sign of a zero and gives 0 for NaN. step gives 1 unless its argument is less than the "
               "edge, so also for NaN. Angles are within 2 ulp.",
       .uses = names_of(common_functions()),
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, sampled_widths, common_functions())) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
}

static Exact exact_mix(const Lane& a, Exact share) { return finite_only(a, a.x + (a.y - a.x) * share); }

// Between the edges -0.25 and 0.5.
static Exact exact_smoothstep(const Lane& a) {
  const Exact t = std::clamp((a.x + Exact(0.25)) / Exact(0.75), Exact(0), Exact(1));
  return t == 0 ? either_zero : t * t * (3 - 2 * t);
}

static Formulas interpolations() {
  constexpr double mix_error = 1e-3, step_error = 1e-5;
  return {{"mix", "mix(x, y, z)", [](auto& a) { return exact_mix(a, a.z); }, 0, mix_error},
          {"mix;a=scalar", "mix(x, y, (@)0.25f)", [](auto& a) { return exact_mix(a, 0.25); }, 0, mix_error},
          {"smoothstep", "smoothstep((@#)-0.25f, (@#)0.5f, x)", exact_smoothstep, 0, step_error},
          {"smoothstep;edges=scalar", "smoothstep((@)-0.25f, (@)0.5f, x)", exact_smoothstep, 0, step_error}};
}

// The forms that take scalars beside a vector are separate overloads, with their arguments in different places.
PROBE({.id = "simulation.interpolation",
       .summary = "mix and smoothstep follow their formulas, with vector and with scalar parameters",
       .spec = c_spec("common-functions"),
       .rule = "mix is x + (y - x) * a to within 0.001, and smoothstep the clamped Hermite cubic to within 0.00001.",
       .uses = {"mix", "smoothstep"},
       .needs = {with_full_profile},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, sampled_widths, interpolations())) {
  TRIGGER { sweep(gpu, cases, {short_fraction}); }
}

static Formulas relational_functions() {
  Formulas formulas{
      {"isequal", "isequal(x, y)", [](auto& a) { return Exact(a.x == a.y); }},
      {"isnotequal", "isnotequal(x, y)", [](auto& a) { return Exact(a.x != a.y); }},
      {"isless", "isless(x, y)", [](auto& a) { return Exact(a.x < a.y); }},
      {"islessequal", "islessequal(x, y)", [](auto& a) { return Exact(a.x <= a.y); }},
      {"isgreater", "isgreater(x, y)", [](auto& a) { return Exact(a.x > a.y); }},
      {"isgreaterequal", "isgreaterequal(x, y)", [](auto& a) { return Exact(a.x >= a.y); }},
      {"islessgreater", "islessgreater(x, y)", [](auto& a) { return Exact(std::islessgreater(a.x, a.y)); }},
      {"isordered", "isordered(x, y)", [](auto& a) { return Exact(!std::isunordered(a.x, a.y)); }},
      {"isunordered", "isunordered(x, y)", [](auto& a) { return Exact(std::isunordered(a.x, a.y)); }},
      {"isfinite", "isfinite(x)", [](auto& a) { return Exact(std::isfinite(a.x)); }},
      {"isinf", "isinf(x)", [](auto& a) { return Exact(std::isinf(a.x)); }},
      {"isnan", "isnan(x)", [](auto& a) { return Exact(std::isnan(a.x)); }},
      {"isnormal", "isnormal(x)", [](auto& a) { return Exact(std::isnormal(a.x)); }},
      {"isnormal;x=denormal", "isnormal(x * (@)0.25f)",
       [](auto& a) { return Exact(std::isfinite(a.x) && std::abs(a.x) / 4 >= a.type.least_normal()); }},
      {"signbit", "signbit(x)", [](auto& a) { return Exact(std::signbit(a.x)); }}};
  for (Formula& formula : formulas) {
    formula.code = "convert_int#(" + formula.code + ") * TRUTH";
    formula.result = &int_type;
  }
  return formulas;
}

// Code that masks with the result needs all bits set, and code that adds results up needs 1. Oclgrind calls a denormal
// float normal.
PROBE({.id = "simulation.relational-functions",
       .summary = "Floating-point comparisons and classifications give 1 for a scalar and -1 in a lane, and heed NaN",
       .spec = c_spec("relational-functions"),
       .rule =
           "True is 1 for scalars and all bits set in a vector. With a NaN, only isnotequal and isunordered are true.",
       .uses = names_of(relational_functions()),
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, sampled_widths, relational_functions())) {
  TRIGGER { sweep(gpu, cases, {real_sample}); }
}

static cl_ulong stored_bits(const LaneType& type, Exact value) {
  alignas(8) char lane[sizeof(cl_ulong)]{};
  type.store(value, lane);
  return std::bit_cast<cl_ulong>(lane);
}

static Exact selected_by_top_bit(const Lane& a) {
  const bool is_set = a.type.is_signed() ? std::signbit(a.z) : a.z > a.type.highest / 2;
  return is_set ? a.y : a.x;
}

static Exact selected_by_value(const Lane& a) { return a.z != 0 ? a.y : a.x; }

static Exact selected_by_bit(const Lane& a) {
  const cl_ulong mask = stored_bits(a.type, a.z);
  const cl_ulong bits = (stored_bits(a.type, a.x) & ~mask) | (stored_bits(a.type, a.y) & mask);
  alignas(8) char lane[sizeof bits];
  std::memcpy(lane, &bits, sizeof bits);
  return a.type.load(lane);
}

static SweepCases selection_cases() {
  const Formula bitselect{"bitselect", "bitselect(x, y, z)", selected_by_bit};
  SweepCases cases = sweep_cases(integer_types, sampled_vector_widths,
                                 {{"select", "select(x, y, z)", selected_by_top_bit},
                                  {"conditional", "z ? y : x", selected_by_top_bit},
                                  bitselect});
  add_cases(cases, sweep_cases(integer_types, scalar_alone, {{"select", "select(x, y, (@)z)", selected_by_value}}));
  const SweepWidths scalar_when_thorough{.all = {1}};
  add_cases(cases, sweep_cases(integer_types, scalar_when_thorough,
                               {{"conditional", "z ? y : x", selected_by_value}, bitselect}));
  for (const LaneType* type : real_types) {
    const std::string code = text("select(x, y, as_", type->bytes == 8 ? "long" : "uint", "#(z))");
    add_cases(cases, sweep_cases({type}, sampled_vector_widths, {{"select", code, selected_by_top_bit}, bitselect}));
    add_cases(cases, sweep_cases({type}, scalar_alone, {{"select", code, selected_by_value}, bitselect}));
  }
  return cases;
}

// The scalar and vector forms of select test different things, which a shared implementation forgets. Oclgrind's
// bitselect of floats gives wrong bits.
PROBE({.id = "simulation.selection",
       .summary = "select and ?: go by a lane's top bit but by a scalar's whole value, and bitselect by each bit",
       .spec = c_spec("relational-functions"),
       .rule =
           "A vector lane is chosen by the most significant bit of its condition, and a scalar by whether it is zero.",
       .uses = {"select", "bitselect"},
       .builds_on = {"simulation.vector-types"}},
      selection_cases()) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
}

static Exact any_is_negative(const Lane& a) { return a.x < 0 || a.y < 0; }

static Exact all_are_negative(const Lane& a) { return a.x < 0 && a.y < 0; }

static Formulas any_and_all() {
  Formulas formulas;
  for (const int width : {2, 3, 4, 8, 16}) {
    const std::string vector = text("@", width);
    const std::string start = text("const ", vector, " v = NUMBERED", width, "(@) == (@)((z & 127) % ", width, ") ? (",
                                   vector, ")y : (", vector, ")x; results[i] = ");
    formulas.push_back({.name = "any", .code = start + "any(v);", .exact = any_is_negative, .own_width = width});
    formulas.push_back({.name = "all", .code = start + "all(v);", .exact = all_are_negative, .own_width = width});
  }
  return formulas;
}

// One lane is unlike the others, and z says which. A vector of three has a lane of padding, which must not count.
PROBE({.id = "simulation.any-and-all",
       .summary = "any and all test the top bit of every lane",
       .spec = c_spec("relational-functions"),
       .rule = "They give 1 if the most significant bit is set in any lane, or in all of them, and otherwise 0.",
       .uses = {"any", "all"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases({&int_type, &long_type, &char_type, &short_type}, scalar_alone, any_and_all())) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
}

enum class MaskHighBits { cleared, kept };

// The input lanes hold their own numbers, so a shuffle gives the low bits of its mask x. Its high bits are added back.
static Formulas shuffles(MaskHighBits high_bits) {
  Formulas formulas;
  const auto add = [&](const std::string& name, const std::string& start, int choices) {
    const std::string mask = high_bits == MaskHighBits::cleared ? text("x % (@)", choices) : "x";
    formulas.push_back({name, text(start, ", ", mask, ") + (x & (@)-", choices, ")"), [](auto& a) { return a.x; }});
  };
  for (const int from : {2, 4, 8, 16}) {
    const std::string first = text("NUMBERED", from, "(@)");
    add(text("shuffle;from=", from), "shuffle(" + first, from);
    add(text("shuffle2;from=", from), text("shuffle2(", first, ", ", first, " + (@)", from), 2 * from);
  }
  return formulas;
}

// Vectors of floating-point numbers have overloads, and often instructions, of their own.
static Formulas real_shuffles(const LaneType* real, MaskHighBits high_bits) {
  const std::string first = "NUMBERED4(" + real->name + ")";
  const auto mask = [&](int choices) { return high_bits == MaskHighBits::cleared ? text("x % ", choices) : "x"; };
  return {{.name = "shuffle;from=" + real->name + "4",
           .code = text("shuffle(", first, ", ", mask(4), ")"),
           .exact = [](auto& a) { return std::fmod(a.x, 4); },
           .result = real},
          {.name = "shuffle2;from=" + real->name + "4",
           .code = text("shuffle2(", first, ", ", first, " + 4, ", mask(8), ")"),
           .exact = [](auto& a) { return std::fmod(a.x, 8); },
           .result = real}};
}

// A case's width is that of the mask and the result.
static SweepCases shuffle_cases(MaskHighBits high_bits) {
  const SweepWidths widths{.all = {2, 4, 8, 16}, .one_of = {2, 4, 8, 16}};
  SweepCases cases = sweep_cases({&uint_type, &ulong_type, &uchar_type, &ushort_type}, widths, shuffles(high_bits));
  add_cases(cases, sweep_cases({&uint_type}, widths, real_shuffles(&float_type, high_bits)));
  add_cases(cases, sweep_cases({&ulong_type}, widths, real_shuffles(&double_type, high_bits)));
  return cases;
}

static Exact mask_sample(const Draw& draw) { return Exact(draw.random); }

// A mask that is known only at run time cannot become a fixed permutation, and goes through memory or a chain of
// selects.
PROBE({.id = "simulation.shuffle",
       .summary = "shuffle and shuffle2 pick lanes by a mask that is known only at run time",
       .spec = c_spec("miscellaneous-vector-functions"),
       .rule = "Each lane of the result is the input lane that the mask names, counting through the first vector and "
               "then the second.",
       .uses = {"shuffle", "shuffle2"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.vector-types"}},
      shuffle_cases(MaskHighBits::cleared)) {
  TRIGGER { sweep(gpu, cases, {mask_sample}); }
}

// Intel's graphics compiler and an earlier Oclgrind both used the whole mask as an index, and read beyond the vector.
// Intel's CPU runtime picks wrong lanes of a double4.
PROBE({.id = "simulation.shuffle-mask-high-bits",
       .summary = "shuffle and shuffle2 ignore the bits of a mask beyond those that number the lanes",
       .spec = c_spec("miscellaneous-vector-functions"),
       .rule = "Only as many low bits of each mask element count as it takes to number the input lanes.",
       .uses = {"shuffle", "shuffle2"},
       .reports = {"https://github.com/intel/compute-runtime/issues/226",
                   "https://github.com/jrprice/Oclgrind/pull/178"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.shuffle"},
       .workaround = "Clear the high bits of the mask before the call."},
      shuffle_cases(MaskHighBits::kept)) {
  TRIGGER { sweep(gpu, cases, {mask_sample}); }
  WORKAROUND {
    std::map<std::string, std::string> cleared;
    for (const auto& one : shuffle_cases(MaskHighBits::cleared))
      cleared[one.param.formula->name] = one.param.formula->code;
    sweep(gpu, cases, {mask_sample, {with_code(cleared)}});
  }
}

}  // namespace clq
