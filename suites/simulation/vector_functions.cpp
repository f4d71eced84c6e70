// The common, relational, geometric and shuffle built-ins.
#include <numbers>

#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

static Exact finite_only(const Lane& a, Exact result) {
  return !std::isfinite(a.x) || !std::isfinite(a.y) ? any_result : result == 0 ? either_zero : result;
}

// These come from shading languages, whose versions are looser about NaN and the sign of zero.
PROBE({.id = "simulation.common-functions",
       .summary = "clamp, min, max, step, sign, degrees and radians give the specified results",
       .spec = c_spec("common-functions"),
       .rule =
           "sign keeps the sign of a zero and gives 0 for NaN, and step gives 1 at the edge. Angles are within 2 ulp.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    const Formulas formulas{
        {"clamp(x, (@)-2, (@)3)", [](auto& a) { return a.x == 0 ? either_zero : std::fmin(std::fmax(a.x, -2), 3); }},
        {"min(x, y)", [](auto& a) { return finite_only(a, std::min(a.x, a.y)); }},
        {"max(x, y)", [](auto& a) { return finite_only(a, std::max(a.x, a.y)); }},
        {"step(x, y)", [](auto& a) { return finite_only(a, a.y < a.x ? 0 : 1); }},
        {"sign(x)", [](auto& a) { return std::isnan(a.x) ? either_zero : std::copysign(Exact(a.x != 0), a.x); }},
        {"degrees(x)", [](auto& a) { return a.x * 180 / std::numbers::pi_v<Exact>; }, 2},
        {"radians(x)", [](auto& a) { return a.x / 180 * std::numbers::pi_v<Exact>; }, 2}};
    expect_formulas(gpu, for_types(real_lane_types(gpu), every_width(gpu), formulas), real_sample);
  }
}

// Sixty-fourths between -1 and 1, or 0 and 1 for z, so that sums and products of them need no rounding.
static Exact short_fraction(const LaneType&, size_t, int operand, cl_ulong random) {
  return (operand == 2 ? int(random % 65) : int(random % 129) - 64) / 64.0L;
}

// The forms that take scalars beside a vector are separate overloads, with their arguments in different places.
PROBE({.id = "simulation.interpolation",
       .summary = "mix and smoothstep follow their formulas, with vector and with scalar parameters",
       .spec = c_spec("common-functions"),
       .rule = "mix is x + (y - x) * a to within 0.001, and smoothstep the clamped Hermite cubic to within 0.00001.",
       .needs = {with_full_profile},
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    const auto smooth = [](const Lane& a) {
      const Exact t = std::clamp(a.x + 0.25L, 0.0L, 1.0L);
      return t == 0 ? either_zero : t * t * (3 - 2 * t);
    };
    const Formulas formulas{
        {"mix(x, y, z)", [](auto& a) { return finite_only(a, a.x + (a.y - a.x) * a.z); }, 0, 1e-3},
        {"mix(x, y, (@)0.25f)", [](auto& a) { return finite_only(a, a.x + (a.y - a.x) / 4); }, 0, 1e-3},
        {"smoothstep((@#)-0.25f, (@#)0.75f, x)", smooth, 0, 1e-5},
        {"smoothstep((@)-0.25f, (@)0.75f, x)", smooth, 0, 1e-5}};
    expect_formulas(gpu, for_types(real_lane_types(gpu), every_width(gpu), formulas), short_fraction);
  }
}

// Code that masks with the result needs all bits set, and code that adds results up needs 1.
PROBE({.id = "simulation.relational-functions",
       .summary = "Floating-point comparisons and classifications give 1 for a scalar and -1 in a lane, and heed NaN",
       .spec = c_spec("relational-functions"),
       .rule =
           "True is 1 for scalars and all bits set in a vector. With a NaN, only isnotequal and isunordered are true.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    Formulas formulas{{"isequal(x, y)", [](auto& a) { return Exact(a.x == a.y); }},
                      {"isnotequal(x, y)", [](auto& a) { return Exact(a.x != a.y); }},
                      {"isless(x, y)", [](auto& a) { return Exact(a.x < a.y); }},
                      {"islessequal(x, y)", [](auto& a) { return Exact(a.x <= a.y); }},
                      {"isgreater(x, y)", [](auto& a) { return Exact(a.x > a.y); }},
                      {"isgreaterequal(x, y)", [](auto& a) { return Exact(a.x >= a.y); }},
                      {"islessgreater(x, y)", [](auto& a) { return Exact(std::islessgreater(a.x, a.y)); }},
                      {"isordered(x, y)", [](auto& a) { return Exact(!std::isunordered(a.x, a.y)); }},
                      {"isunordered(x, y)", [](auto& a) { return Exact(std::isunordered(a.x, a.y)); }},
                      {"isfinite(x)", [](auto& a) { return Exact(std::isfinite(a.x)); }},
                      {"isinf(x)", [](auto& a) { return Exact(std::isinf(a.x)); }},
                      {"isnan(x)", [](auto& a) { return Exact(std::isnan(a.x)); }},
                      {"isnormal(x)", [](auto& a) { return Exact(std::isnormal(a.x)); }},
                      {"signbit(x)", [](auto& a) { return Exact(std::signbit(a.x)); }}};
    formulas = for_types(real_lane_types(gpu), every_width(gpu), formulas);
    for (auto& f : formulas) f.code = "convert_int#(" + f.code + ") * TRUTH", f.result = lane_type<cl_int>("int");
    expect_formulas(gpu, formulas, real_sample);
  }
}

static bool top_bit(const Lane& a, Exact value) { return twos_complement(value) >> (8 * a.type.bytes - 1) & 1; }

// The scalar and vector forms of select test different things, which a shared implementation forgets.
PROBE({.id = "simulation.selection",
       .summary = "select and ?: go by a lane's top bit but by a scalar's whole value, and bitselect by each bit",
       .spec = c_spec("relational-functions"),
       .rule =
           "A vector lane is chosen by the most significant bit of its condition, and a scalar by whether it is zero.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    const auto types = integer_lane_types(gpu);
    const auto by_top_bit = [](const Lane& a) { return top_bit(a, a.z) ? a.y : a.x; };
    const auto by_bit = [](const Lane& a) {
      return Exact((twos_complement(a.x) & ~twos_complement(a.z)) | (twos_complement(a.y) & twos_complement(a.z)));
    };
    auto formulas =
        for_types(types, vector_widths(gpu),
                  {{"select(x, y, z)", by_top_bit}, {"z ? y : x", by_top_bit}, {"bitselect(x, y, z)", by_bit}});
    for (const auto& f : for_types(types, {1}, {{"select(x, y, (@)z)", [](auto& a) { return a.z != 0 ? a.y : a.x; }}}))
      formulas.push_back(f);
    expect_formulas(gpu, formulas, integer_sample);
  }
}

// The odd lane out is the last, which a vector of three keeps beside a lane of padding.
PROBE({.id = "simulation.any-and-all",
       .summary = "any and all test the top bit of every lane",
       .spec = c_spec("relational-functions"),
       .rule = "They give 1 if the most significant bit is set in any lane, or in all of them, and otherwise 0.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    auto types = integer_lane_types(gpu);
    std::erase_if(types, [](const LaneType& type) { return type.lowest == 0; });
    Formulas formulas;
    for (const int width : vector_widths(gpu)) {
      const auto vector = text("@", width, " v = x; v.s", "0123456789abcdef"[width - 1], " = y; results[i] = ");
      formulas.push_back({vector + "any(v);", [](auto& a) { return Exact(a.x < 0 || a.y < 0); }});
      formulas.push_back({vector + "all(v);", [](auto& a) { return Exact(a.x < 0 && a.y < 0); }});
    }
    expect_formulas(gpu, for_types(types, {1}, formulas), integer_sample);
  }
}

// The operands are short enough for every product and sum to be exact, in whatever order they are taken.
PROBE({.id = "simulation.dot-and-cross",
       .summary = "dot and cross combine the right lanes, and the fourth lane of a cross product is zero",
       .spec = c_spec("geometric-functions"),
       .rule = "dot sums the products of all lanes. cross uses the first three and gives 0 in the fourth.",
       .needs = {with_opencl(1, 1), with_full_profile},
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    Formulas formulas{
        {"dot(x, y)", [](auto& a) { return finite_only(a, a.x * a.y); }},
        {"dot((@2)(x, y), (@2)(z, x))", [](auto& a) { return finite_only(a, a.x * (a.z + a.y)); }},
        {"dot((@3)(x, y, z), (@3)(1, z, z))", [](auto& a) { return finite_only(a, a.x + (a.y + a.z) * a.z); }},
        {"dot((@4)(x, y, z, 1), (@4)(1, z, z, y))",
         [](auto& a) { return finite_only(a, a.x + (a.y + a.z) * a.z + a.y); }},
        {"cross((@3)(x, y, z), (@3)(z, 1, y)).x", [](auto& a) { return finite_only(a, a.y * a.y - a.z); }},
        {"cross((@3)(x, y, z), (@3)(z, 1, y)).y", [](auto& a) { return finite_only(a, a.z * a.z - a.x * a.y); }},
        {"cross((@4)(x, y, z, 1), (@4)(z, 1, y, x)).z", [](auto& a) { return finite_only(a, a.x - a.y * a.z); }},
        {"cross((@4)(x, y, z, 1), (@4)(z, 1, y, x)).w", [](auto&) { return either_zero; }}};
    for (auto& f : formulas) f.absolute_error = 7 * 0x1p-23;
    expect_formulas(gpu, for_types(real_lane_types(gpu), {1}, formulas), short_fraction);
  }
}

static Exact exact_length(const Lane& a) { return std::sqrt(a.x * a.x + a.y * a.y + a.z * a.z); }

static Exact first_of_unit_vector(const Lane& a) { return a.x == 0 ? either_zero : a.x / exact_length(a); }

// Before OpenCL 3.0, and in the embedded profile, these have no bound: only ten bits are asked of them there.
static void expect_lengths(const Gpu& gpu, const Formulas& for_float, Sample sample) {
  auto formulas = for_types(real_lane_types(gpu), {1}, for_float);
  std::erase_if(formulas, [](const Formula& f) { return f.type.bytes == 8 && f.code.starts_with("fast_"); });
  const bool bounded = gpu.version() >= Version{3, 0} && !is_embedded(gpu);
  for (auto& f : formulas)
    f.ulps = !bounded ? f.ulps + std::ldexp(1, f.type.precision - 11) : f.type.bytes == 8 ? f.ulps + 5 : f.ulps;
  expect_formulas(gpu, formulas, sample);
}

// Each width has a function of its own, and the one for three lanes has to leave the padding out.
PROBE(
    {.id = "simulation.lengths",
     .summary = "length, distance and normalize are accurate for ordinary vectors, as are their fast_ forms",
     .spec = c_spec("geometric-functions"),
     .rule = "They give the Euclidean length and the unit vector within a few ulp, or about 8192 for the fast_ forms.",
     .needs = {with_opencl(1, 1)},
     .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_lengths(gpu,
                   {{"length(x)", [](auto& a) { return std::abs(a.x); }, 3.25},
                    {"length((@2)(x, y))", [](auto& a) { return std::hypot(a.x, a.y); }, 3.75},
                    {"length((@3)(x, y, z))", exact_length, 4.25},
                    {"length((@4)(0, x, y, z))", exact_length, 4.75},
                    {"distance((@3)(x, 0, z), (@3)(0, y, 0))", exact_length, 8.5},
                    {"normalize((@3)(x, y, z)).x", first_of_unit_vector, 5},
                    {"normalize((@4)(0, z, y, x)).w", first_of_unit_vector, 6},
                    {"fast_length((@3)(x, y, z))", exact_length, 8194.5},
                    {"fast_distance((@3)(x, 0, z), (@3)(0, y, 0))", exact_length, 8197.5},
                    {"fast_normalize((@3)(x, y, z)).x", first_of_unit_vector, 8195}},
                   [](auto& type, size_t i, int operand, cl_ulong random) {
                     return 100 * short_fraction(type, i, operand, random) + 0.25;
                   });
  }
}

// A zero vector has no direction. Intel's CPU runtime divides it by its length, which fills it with NaN.
PROBE({.id = "simulation.normalize-zero-vector",
       .summary = "normalize leaves a zero vector as it is",
       .spec = c_spec("additional-requirements-beyond-c99-tc2"),
       .rule = "If all lanes of its argument are zero, normalize returns the argument.",
       .workaround = "Test for the zero vector before the call."}) {
  const auto normalized = [&](const std::string& expression, float lane) {
    const auto kernel = gpu.kernel("kernel void k(global float4* p) { float4 v = *p; *p = " + expression + "; }");
    return gpu.run<cl_float>(kernel, {0, 0, lane, 0}, 1);
  };
  CONTROL {
    const float length = normalized("normalize(v)", 4)[2];
    expect(std::abs(length - 1) < 1e-3, "a unit vector", text("one of length ", length));
  }
  TRIGGER { expect_values("v", normalized("normalize(v)", 0), {0, 0, 0, 0}); }
  WORKAROUND { expect_values("v", normalized("all(v == 0) ? v : normalize(v)", 0), {0, 0, 0, 0}); }
}

// The square root of a sum of squares overflows at 1e19 and vanishes at 1e-23, where the length itself is fine.
PROBE({.id = "simulation.lengths-of-extreme-vectors",
       .summary = "length, distance and normalize neither overflow nor underflow on the way",
       .spec = c_spec("additional-requirements-beyond-c99-tc2"),
       .rule = "All three work without overflow, and without great loss of precision from underflow.",
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.lengths"},
       .workaround = "Divide the vector by its largest magnitude first."}) {
  const Sample extreme = [](auto& type, size_t i, int, cl_ulong random) {
    return std::ldexp(Exact(1 + random % 1000), std::ilogb(type.highest) * (i % 2 ? 3 : -3) / 4);
  };
  TRIGGER {
    expect_lengths(gpu,
                   {{"length((@3)(x, y, z))", exact_length, 4.25},
                    {"distance((@3)(x, 0, z), (@3)(0, y, 0))", exact_length, 8.5},
                    {"normalize((@3)(x, y, z)).x", first_of_unit_vector, 5}},
                   extreme);
  }
  WORKAROUND {
    const std::string scaled = "int n = ilogb(fmax(x, fmax(y, z))); @3 v = ldexp((@3)(x, y, z), -n); results[i] = ";
    expect_lengths(
        gpu,
        {{scaled + "ldexp(length(v), n);", exact_length, 4.25}, {scaled + "normalize(v).x;", first_of_unit_vector, 5}},
        extreme);
  }
}

// The input lanes hold their own numbers, so a shuffle gives the low bits of its mask x. Its high bits are added back.
static void expect_shuffled(const Gpu& gpu, bool clear_high_bits) {
  Formulas formulas;
  for (const auto& type : integer_lane_types(gpu)) {
    for (const int from : {2, 4, 8, 16}) {
      const auto first = text("NUMBERED", from, "(@)");
      const auto add = [&](const std::string& start, int choices) {
        const auto code =
            text(start, ", x", clear_high_bits ? text(" % (@)", choices) : "", ") + (x & (@)-", choices, ")");
        formulas.push_back(
            {code, [](auto& a) { return a.x; }, 0, 0, type, type, {2 << (formulas.size() + formulas.size() / 8) % 4}});
      };
      if (type.lowest < 0) continue;
      add("shuffle(" + first, from);
      add(text("shuffle2(", first, ", ", first, " + (@)", from), 2 * from);
    }
  }
  expect_formulas(gpu, formulas, [](auto&, size_t, int, cl_ulong random) { return Exact(random % 64); });
}

// A mask that is known only at run time cannot become a fixed permutation, and goes through memory or a chain of
// selects.
PROBE({.id = "simulation.shuffle",
       .summary = "shuffle and shuffle2 pick lanes by a mask that is known only at run time",
       .spec = c_spec("miscellaneous-vector-functions"),
       .rule = "Each lane of the result is the input lane that the mask names, counting through the first vector and "
               "then the second.",
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER { expect_shuffled(gpu, true); }
}

// Intel's graphics compiler and an earlier Oclgrind both used the whole mask as an index, and read beyond the vector.
PROBE({.id = "simulation.shuffle-mask-high-bits",
       .summary = "shuffle and shuffle2 ignore the bits of a mask beyond those that number the lanes",
       .spec = c_spec("miscellaneous-vector-functions"),
       .rule = "Only as many low bits of each mask element count as it takes to number the input lanes.",
       .reports = {"https://github.com/intel/compute-runtime/issues/226",
                   "https://github.com/jrprice/Oclgrind/pull/178"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.shuffle"},
       .workaround = "Clear the high bits of the mask before the call."}) {
  TRIGGER { expect_shuffled(gpu, false); }
  WORKAROUND { expect_shuffled(gpu, true); }
}

}  // namespace clq
