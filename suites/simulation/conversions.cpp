// Explicit conversions, and halves as a storage format and as a type.
#include <cfenv>

#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

// Rounds to the result's type in one of the four directions of <cfenv>.
template <int Direction>
Exact converted(const Lane& a) {
  const LaneType& to = a.result;
  if (!std::isfinite(a.x) || a.x == 0) return a.x;
  const int last_place =
      to.precision == 0 ? 0 : std::max(std::ilogb(a.x), 1 - std::ilogb(to.highest)) + 1 - to.precision;
  const bool outwards = Direction == (a.x > 0 ? FE_UPWARD : FE_DOWNWARD);
  const Exact units = std::ldexp(std::abs(a.x), -last_place);
  const Exact size = std::ldexp(Direction == FE_TONEAREST ? std::rint(units)
                                : outwards                ? std::ceil(units)
                                                          : std::floor(units),
                                last_place);
  if (size == 0 && to.precision > 0 && to.may_flush) return either_zero;
  return std::copysign(to.precision > 0 && !outwards && Direction != FE_TONEAREST ? std::min(size, to.highest) : size,
                       a.x);
}

template <int Direction>
Exact converted_in_range(const Lane& a) {
  const Exact whole = converted<Direction>(a);
  return saturated(a, whole) == whole ? whole : any_result;
}

template <int Direction>
Exact converted_saturating(const Lane& a) {
  return std::isnan(a.x) ? 0 : saturated(a, converted<Direction>(a));
}

template <int Direction>
Exact converted_saturating_unless_nan(const Lane& a) {
  return std::isnan(a.x) ? any_result : converted_saturating<Direction>(a);
}

// Each mode's code is a suffix. There are thousands of conversions, so each gets a scalar and one width in turn.
static Formulas conversions(const Gpu& gpu, const std::vector<LaneType>& from, const std::vector<LaneType>& to,
                            const Formulas& modes) {
  Formulas formulas;
  const auto widths = vector_widths(gpu);
  for (size_t f = 0; f < from.size(); ++f) {
    for (size_t t = 0; t < to.size(); ++t) {
      for (size_t m = 0; m < modes.size(); ++m) {
        const auto code = "convert_" + to[t].name + "#" + modes[m].code + "(x)";
        formulas.push_back({code, modes[m].exact, 0, 0, from[f], to[t], {1, widths[(f + t + m) % widths.size()]}});
      }
    }
  }
  return formulas;
}

// Every other value is a few halves, or a few of the type's steps, from a power of two where some integer type ends.
static Exact near_integer_limits(const LaneType& type, size_t i, int operand, cl_ulong random) {
  if (i % 2 == 1) return real_sample(type, i, operand, random);
  constexpr int limits[] = {0, 7, 8, 15, 16, 31, 32, 63, 64};
  const int power = limits[i / 2 % 9];
  const Exact step = std::max(0.25L, std::ldexp(1.0L, power - type.precision));
  return (std::ldexp(1.0L, power) + (int(random % 13) - 6) * step) * (random >> 63 ? -1 : 1);
}

// Unsigned results above the signed range need a detour on most processors.
PROBE(
    {.id = "simulation.real-to-integer-rounding",
     .summary = "Conversions from float and double to every integer type round in the direction named",
     .spec = c_spec("rounding-modes"),
     .rule = "The suffixes _rte, _rtp and _rtn choose the direction; without one, the conversion rounds towards zero.",
     .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    const Formulas modes{{"", converted_in_range<FE_TOWARDZERO>},
                         {"_rte", converted_in_range<FE_TONEAREST>},
                         {"_rtp", converted_in_range<FE_UPWARD>},
                         {"_rtn", converted_in_range<FE_DOWNWARD>}};
    expect_formulas(gpu, conversions(gpu, real_lane_types(gpu), integer_lane_types(gpu), modes), near_integer_limits);
  }
}

// INT_MAX is not a float: a clamp to it rounds up to 2^31, which is out of range again. Intel's CPU runtime turns a
// NaN into the largest uint.
PROBE({.id = "simulation.real-to-integer-saturation",
       .summary = "Saturating conversions from float and double stop at the ends of the type, and take NaN to zero",
       .spec = c_spec("out-of-range-behavior"),
       .rule = "With _sat, a value outside the range becomes the nearest value inside it. That NaN becomes 0 is "
               "a duty from OpenCL 3.1 on, and a recommendation before.",
       .builds_on = {"simulation.vector-types"},
       .workaround = "Replace a NaN with zero before converting it."}) {
  const auto in_modes = [&](const Formulas& modes) {
    return conversions(gpu, real_lane_types(gpu), integer_lane_types(gpu), modes);
  };
  auto formulas =
      in_modes({{"_sat", converted_saturating<FE_TOWARDZERO>}, {"_sat_rte", converted_saturating<FE_TONEAREST>}});
  TRIGGER {
    const auto of_numbers = in_modes({{"_sat", converted_saturating_unless_nan<FE_TOWARDZERO>},
                                      {"_sat_rte", converted_saturating_unless_nan<FE_TONEAREST>}});
    expect_formulas(gpu, of_numbers, near_integer_limits);
    required_if(gpu.version() >= Version{3, 1}, [&] { expect_formulas(gpu, formulas, near_integer_limits); });
  }
  WORKAROUND {
    for (auto& f : formulas) f.code.replace(f.code.find("(x)"), 3, "(isnan(x) ? 0 : x)");
    expect_formulas(gpu, formulas, near_integer_limits);
  }
}

// Between a signed and an unsigned type only one end needs a clamp, and it is easy to pick the wrong one.
PROBE({.id = "simulation.integer-saturation",
       .summary = "Saturating conversions between any two integer types stop at the ends of the result's type",
       .spec = c_spec("out-of-range-behavior"),
       .rule = "With _sat, a value outside the range becomes the nearest value inside it.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    const auto types = integer_lane_types(gpu);
    expect_formulas(gpu, conversions(gpu, types, types, {{"_sat", [](auto& a) { return saturated(a, a.x); }}}),
                    integer_sample);
  }
}

static Formulas rounding_modes() {
  return {{"_rte", converted<FE_TONEAREST>},
          {"_rtz", converted<FE_TOWARDZERO>},
          {"_rtp", converted<FE_UPWARD>},
          {"_rtn", converted<FE_DOWNWARD>}};
}

// A value just beside a tie shows a 64-bit integer that is rounded twice on its way to a float.
PROBE({.id = "simulation.integer-to-real-rounding",
       .summary = "Integers too long for a float or a double are rounded once, in the direction named",
       .spec = c_spec("rounding-modes"),
       .rule = "A conversion to a floating-point type is correctly rounded in the mode of its suffix.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    auto from = integer_lane_types(gpu);
    std::erase_if(from, [](const LaneType& type) { return type.bytes < 4; });
    expect_formulas(gpu, conversions(gpu, from, real_lane_types(gpu), rounding_modes()),
                    [](auto& type, size_t i, int operand, cl_ulong random) {
                      const Exact beside_tie = Exact(random >> 40 | 1 << 23) * 2 + 1;
                      return i % 4 != 0 ? integer_sample(type, i, operand, random)
                                        : std::ldexp(beside_tie, 8 * type.bytes - 25) + int(i % 3) - 1;
                    });
  }
}

// Interval arithmetic narrows its bounds with _rtn and _rtp, and is wrong without a word if they round to nearest.
PROBE({.id = "simulation.double-to-float-rounding",
       .summary = "A double is narrowed to a float in the direction named",
       .spec = c_spec("rounding-modes"),
       .rule = "The conversion is correctly rounded in the mode of its suffix, and overflows only away from zero.",
       .needs = {with_doubles},
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    auto types = real_lane_types(gpu);
    auto formulas = conversions(gpu, {types[1]}, {types[0]}, rounding_modes());
    for (auto& f : formulas) f.widths = every_width(gpu);
    expect_formulas(gpu, formulas, real_sample);
  }
}

// Clang left these out for a device without cl_khr_fp16, although they are how such a device is meant to use halves.
PROBE({.id = "simulation.half-loads",
       .summary = "vload_half and vloada_half turn halves into floats exactly, with or without cl_khr_fp16",
       .spec = c_spec("the-half-data-type"),
       .rule = "Every device can load halves as floats, and in the full profile denormal halves are kept.",
       .reports = {"https://github.com/KhronosGroup/OpenCL-CTS/pull/1419",
                   "https://github.com/llvm/llvm-project/issues/55275"},
       .builds_on = {"simulation.vector-types", "simulation.vector-load-store"},
       .workaround = "Load the bits as ushort, and assemble the float from its fields."}) {
  const auto expect_loaded = [&](const std::string& code, const std::vector<int>& widths) {
    const auto same = [](const Lane& a) { return a.type.may_flush && std::abs(a.x) < 0x1p-14 ? any_result : a.x; };
    const Formula load{code,  same, 0, 0, half_lane_type("ushort", is_embedded(gpu)), lane_type<cl_float>("float"),
                       widths};
    expect_formulas(gpu, {load}, [](auto&, size_t i, int, cl_ulong random) {
      return Exact(cl_half_to_float(cl_half(i << 6 | (i % 4 ? random % 64 : 0))));
    });
  };
  TRIGGER {
    expect_loaded("vload_half#(i, (global const half*)xs + (lanes == 3 ? i : 0))", every_width(gpu));
    expect_loaded("vloada_half#(i, (global const half*)xs)", vector_widths(gpu));
  }
  WORKAROUND { expect_loaded("FLOAT_FROM_HALF_BITS(x)", {1}); }
}

// The hardware has one direction at most, so the others are written by hand, overflow and denormals included.
PROBE({.id = "simulation.half-stores",
       .summary = "vstore_half rounds floats and doubles to halves in the direction named",
       .spec = c_spec("vector-data-load-and-store-functions"),
       .rule = "The value is rounded once, in the mode of the suffix or else to nearest even. Only the embedded "
               "profile may flush it.",
       .builds_on = {"simulation.half-loads"}}) {
  TRIGGER {
    auto formulas = rounding_modes();
    for (auto& f : formulas) f.code = "vstore_half#" + f.code + "(x, i, (global half*)results + (lanes == 3 ? i : 0));";
    formulas.push_back({"vstore_half#(x, i, (global half*)results + (lanes == 3 ? i : 0));", converted<FE_TONEAREST>});
    formulas = for_types(real_lane_types(gpu), {1, gpu.version() < Version{1, 1} ? 2 : 3, 4}, formulas);
    for (auto& f : formulas) f.result = half_lane_type("ushort", is_embedded(gpu));
    expect_formulas(gpu, formulas, [](auto& type, size_t i, int operand, cl_ulong random) {
      const Exact tie = std::ldexp(Exact(2049 + 2 * (random % 1024)), int(i % 29) - 25);
      return i % 4 != 0 ? real_sample(type, i, operand, random)
                        : tie * (1 + (int(i % 3) - 1) * std::ldexp(1.0L, 1 - type.precision));
    });
  }
}

static std::vector<cl_half> doubled_halves(const Gpu& gpu, const std::string& first_lines,
                                           const std::string& statement) {
  const auto kernel =
      gpu.kernel(first_lines + "\nkernel void k(global half* h) { size_t i = get_global_id(0); " + statement + " }");
  return gpu.run<cl_half>(kernel, {0x3c00, 0xc200}, 2);
}

// MNN met a driver that lists the extension, and still rejects this with a message that asks for it.
PROBE({.id = "simulation.half-pointers",
       .summary = "A pointer to half can be dereferenced on a device that lists cl_khr_fp16",
       .spec = c_spec("cl_khr_fp16"),
       .rule = "With the extension enabled, half is a scalar type like any other.",
       .reports = {"https://github.com/alibaba/MNN/pull/4805"},
       .needs = {with_extension("cl_khr_fp16")},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Use vload_half and vstore_half, and compute in float."}) {
  TRIGGER {
    expect_values("h", doubled_halves(gpu, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable", "h[i] += h[i];"),
                  {0x4000, 0xc600});
  }
  WORKAROUND {
    expect_values("h", doubled_halves(gpu, "", "vstore_half(2 * vload_half(i, h), i, h);"), {0x4000, 0xc600});
  }
}

// The extension brings a half form of every math function, and drivers list it before their library has them.
PROBE(
    {.id = "simulation.half-arithmetic",
     .summary = "Operators and math functions on halves are within their bounds, on a device that lists cl_khr_fp16",
     .spec = c_spec("table-ulp-half-math"),
     .rule =
         "Sums and products are correctly rounded, and these functions are within 2 ulp, or 3 in the embedded profile.",
     .needs = {with_extension("cl_khr_fp16")},
     .builds_on = {"simulation.half-pointers"},
     .workaround = "Convert to float, call the function there, and convert back."}) {
  const auto claims = gpu.info<cl_device_fp_config>(CL_DEVICE_HALF_FP_CONFIG);
  skip_unless((claims & CL_FP_ROUND_TO_NEAREST) && (claims & CL_FP_INF_NAN),
              "the device's halves lack rounding to nearest or infinities");
  const double ulps = is_embedded(gpu) ? 3 : 2;
  auto formulas = for_types({half_lane_type("half", !(claims & CL_FP_DENORM))}, {1, 2},
                            {{"(x) + y", [](auto& a) { return a.x + a.y; }},
                             {"(x) * y", [](auto& a) { return a.x * a.y; }},
                             {"floor(x)", [](auto& a) { return std::floor(a.x); }},
                             {"sqrt(x)", [](auto& a) { return std::sqrt(a.x); }, 1.5},
                             {"exp(x)", [](auto& a) { return std::exp(a.x); }, ulps},
                             {"log(x)", [](auto& a) { return std::log(a.x); }, ulps},
                             {"tanh(x)", [](auto& a) { return std::tanh(a.x); }, ulps}});
  const Sample normal = [](auto& type, size_t i, int operand, cl_ulong random) {
    const Exact value = real_sample(type, i, operand, random);
    return std::abs(value) < 0x1p-14 ? 0 * value : value;
  };
  TRIGGER { expect_formulas(gpu, formulas, normal, "-DHALF_ARITHMETIC"); }
  WORKAROUND {
    for (auto& f : formulas) {
      if (f.code.ends_with("(x)"))
        f.code = "convert_half#(" + f.code.substr(0, f.code.size() - 3) + "(convert_float#(x)))";
    }
    expect_formulas(gpu, formulas, normal, "-DHALF_ARITHMETIC");
  }
}

// NVIDIA's drivers from 520 on compute with halves and do not say so. FluidX3D knows, and defines the macro itself.
PROBE(
    {.id = "simulation.unlisted-half-arithmetic",
     .kind = Kind::portability,
     .summary = "A device that does not list cl_khr_fp16 does not have half arithmetic either",
     .spec = c_spec("cl_khr_fp16"),
     .rule =
         "A driver need not list an extension of which it has only a part, so the list can hide a feature that works.",
     .reports =
         {"https://github.com/ProjectPhysX/FluidX3D/blob/014e7eefb8a6e335a940ae3076dba86d93d991eb/src/opencl.hpp"},
     .builds_on = {"simulation.vector-types"},
     .workaround = "Define cl_khr_fp16 and enable it anyway, once a trial kernel has given the right result."}) {
  skip_unless(!gpu.has_extension("cl_khr_fp16"), "the device lists cl_khr_fp16");
  const auto compute = [&] {
    const std::string enable =
        "#ifndef cl_khr_fp16\n#define cl_khr_fp16\n#endif\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable";
    expect_values("h", doubled_halves(gpu, enable, "h[i] += h[i];"), {0x4000, 0xc600});
  };
  TRIGGER {
    Cases trial;
    trial.check("half arithmetic", compute);
    expect(!trial.failed.empty(), "cl_khr_fp16 among the extensions, since half arithmetic works", "a list without it");
  }
  WORKAROUND { compute(); }
}

}  // namespace clq
