// The geometric built-ins. Their formulas build vectors from scalar operands.
#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

static Formula on_lanes(int width, Formula formula) {
  formula.own_width = width;
  return formula;
}

static Formulas dot_and_cross() {
  Formulas formulas{
      on_lanes(1, {"dot", "dot(x, y)", [](auto& a) { return finite_only(a, a.x * a.y); }}),
      on_lanes(2, {"dot", "dot((@2)(x, y), (@2)(z, x))", [](auto& a) { return finite_only(a, a.x * (a.z + a.y)); }}),
      on_lanes(3, {"dot", "dot((@3)(x, y, z), (@3)(1, z, z))",
                   [](auto& a) { return finite_only(a, a.x + (a.y + a.z) * a.z); }}),
      on_lanes(4, {"dot", "dot((@4)(x, y, z, 1), (@4)(1, z, z, y))",
                   [](auto& a) { return finite_only(a, a.x + (a.y + a.z) * a.z + a.y); }}),
      on_lanes(3, {"cross.x", "cross((@3)(x, y, z), (@3)(z, 1, y)).x",
                   [](auto& a) { return finite_only(a, a.y * a.y - a.z); }}),
      on_lanes(3, {"cross.y", "cross((@3)(x, y, z), (@3)(z, 1, y)).y",
                   [](auto& a) { return finite_only(a, a.z * a.z - a.x * a.y); }}),
      on_lanes(4, {"cross.z", "cross((@4)(x, y, z, 1), (@4)(z, 1, y, x)).z",
                   [](auto& a) { return finite_only(a, a.x - a.y * a.z); }}),
      on_lanes(4, {"cross.w", "cross((@4)(x, y, z, 1), (@4)(z, 1, y, x)).w", [](auto&) { return either_zero; }})};
  for (Formula& formula : formulas) formula.absolute_error = 7 * float_type.ulp_at(1);
  return formulas;
}

// The operands are short enough for every product and sum to be exact, in whatever order they are taken.
PROBE({.id = "simulation.dot-and-cross",
       .summary = "dot and cross combine the right lanes, and the fourth lane of a cross product is zero",
       .spec = c_spec("geometric-functions"),
       .rule = "dot sums the products of all lanes. cross uses the first three and gives 0 in the fourth.",
       .uses = {"dot", "cross"},
       .needs = {with_opencl(1, 1), with_full_profile},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(real_types, scalar_alone, dot_and_cross())) {
  TRIGGER { sweep(gpu, cases, {short_fraction}); }
}

static Exact exact_length(const Lane& a) { return std::sqrt(a.x * a.x + a.y * a.y + a.z * a.z); }

static Exact first_of_unit_vector(const Lane& a) { return a.x == 0 ? either_zero : a.x / exact_length(a); }

// The formulas state the bounds for float. Before OpenCL 3.0, and in the embedded profile, there are none: only ten
// bits are asked there.
static void with_length_bounds(const SweepDevice& device, SweepTrial& trial) {
  if (device.version < Version{3, 0} || device.embedded) {
    trial.formula.ulps += std::ldexp(1, trial.type.precision - 11);
  } else if (trial.type.name == "double") {
    trial.formula.ulps += 5;
  }
}

static SweepCases accurate_length_cases() {
  return sweep_cases(real_types, scalar_alone,
                     {on_lanes(3, {"length", "length((@3)(x, y, z))", exact_length, 4.25}),
                      on_lanes(3, {"distance", "distance((@3)(x, 0, z), (@3)(0, y, 0))", exact_length, 8.5}),
                      on_lanes(3, {"normalize", "normalize((@3)(x, y, z)).x", first_of_unit_vector, 5}),
                      on_lanes(1, {"length", "length(x)", [](auto& a) { return std::abs(a.x); }, 3.25}),
                      on_lanes(2, {"length", "length((@2)(x, y))", [](auto& a) { return std::hypot(a.x, a.y); }, 3.75}),
                      on_lanes(4, {"length", "length((@4)(0, x, y, z))", exact_length, 4.75}),
                      on_lanes(4, {"normalize", "normalize((@4)(0, z, y, x)).w", first_of_unit_vector, 6})});
}

static SweepCases length_cases() {
  const Formulas fast{
      on_lanes(3, {"fast_length", "fast_length((@3)(x, y, z))", exact_length, 8194.5}),
      on_lanes(3, {"fast_distance", "fast_distance((@3)(x, 0, z), (@3)(0, y, 0))", exact_length, 8197.5}),
      on_lanes(3, {"fast_normalize", "fast_normalize((@3)(x, y, z)).x", first_of_unit_vector, 8195})};
  SweepCases cases = accurate_length_cases();
  add_cases(cases, sweep_cases({&float_type}, scalar_alone, fast));
  return cases;
}

static Exact ordinary_coordinate(const Draw& draw) { return 100 * short_fraction(draw) + 0.25; }

// Each width has a function of its own, and the one for three lanes has to leave the padding out.
PROBE(
    {.id = "simulation.lengths",
     .summary = "length, distance and normalize are accurate for ordinary vectors, as are their fast_ forms",
     .spec = c_spec("geometric-functions"),
     .rule = "They give the Euclidean length and the unit vector within a few ulp, or about 8192 for the fast_ forms.",
     .uses = {"length", "distance", "normalize", "fast_length", "fast_distance", "fast_normalize"},
     .needs = {with_opencl(1, 1)},
     .builds_on = {"simulation.vector-types"}},
    length_cases()) {
  TRIGGER { sweep(gpu, cases, {ordinary_coordinate, {with_length_bounds}}); }
}

// A zero vector has no direction. Intel's CPU runtime divides it by its length, which fills it with NaN.
PROBE({.id = "simulation.normalize-zero-vector",
       .summary = "normalize leaves a zero vector as it is",
       .spec = c_spec("additional-requirements-beyond-c99-tc2"),
       .rule = "If all lanes of its argument are zero, normalize returns the argument.",
       .uses = {"normalize"},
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

// Its square is beyond the type's range, at one end or the other.
static Exact extreme_coordinate(const Draw& draw) {
  const int exponent = draw.type.top_exponent() * 3 / 4;
  return std::ldexp(Exact(1 + draw.random % 1000), draw.index % 2 == 1 ? exponent : -exponent);
}

// The square root of a sum of squares overflows at 1e19 and vanishes at 1e-23, where the length itself is fine.
PROBE({.id = "simulation.lengths-of-extreme-vectors",
       .summary = "length, distance and normalize neither overflow nor underflow on the way",
       .spec = c_spec("additional-requirements-beyond-c99-tc2"),
       .rule = "All three work without overflow, and without great loss of precision from underflow.",
       .uses = {"length", "distance", "normalize"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.lengths"},
       .workaround = "Divide the vector by its largest magnitude first."},
      accurate_length_cases()) {
  TRIGGER { sweep(gpu, cases, {extreme_coordinate, {with_length_bounds}}); }
  WORKAROUND {
    const auto scaled = [](const SweepDevice&, SweepTrial& trial) {
      std::string exponent = "int n = ilogb(x); ";
      std::string scaling;
      std::string renaming;
      for (const char name : trial.operands) {
        exponent += text("n = max(n, ilogb(", name, ")); ");
        scaling += text("const @ scaled_", name, " = ldexp(", name, ", -n); ");
        renaming += text("const @ ", name, " = scaled_", name, "; ");
      }
      std::string& code = trial.formula.code;
      if (trial.formula.name != "normalize") code = "ldexp(" + code + ", n)";
      code = text(exponent, scaling, "{ ", renaming, "results[i] = ", code, "; };");
    };
    sweep(gpu, cases, {extreme_coordinate, {with_length_bounds, scaled}});
  }
}

}  // namespace clq
