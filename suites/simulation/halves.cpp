// Halves as a storage format, and whether a device has them as a type.
#include "probe.hpp"
#include "rounding_modes.hpp"
#include "sweep.hpp"

namespace clq {

static bool is_denormal_half(Exact value) { return std::abs(value) < half_type.least_normal(); }

static Exact loaded_half(const Lane& a) { return a.type.may_flush && is_denormal_half(a.x) ? any_result : a.x; }

static SweepCases half_load_cases() {
  const auto load = [](const std::string& function, const std::string& arguments) {
    return Formulas{
        {.name = function, .code = function + "#" + arguments, .exact = loaded_half, .result = &float_type}};
  };
  SweepCases cases = sweep_cases({&stored_half_type}, sampled_widths,
                                 load("vload_half", "(i, (global const half*)xs + (lanes == 3 ? i : 0))"));
  add_cases(cases, sweep_cases({&stored_half_type}, sampled_vector_widths,
                               load("vloada_half", "(i, (global const half*)xs)")));
  return cases;
}

// The index goes through all values of the upper ten bits. The lower six are random, or zero every fourth time.
static Exact any_half(const Draw& draw) {
  const cl_ulong low_bits = draw.index % 4 == 0 ? 0 : draw.random % 64;
  return cl_half_to_float(cl_half(draw.index << 6 | low_bits));
}

static void with_stored_denormals(const SweepDevice& device, SweepTrial& trial) {
  LaneType& half = trial.type.name == "half" ? trial.type : trial.result;
  half.may_flush = device.embedded;
}

// Clang left these out for a device without cl_khr_fp16, although they are how such a device is meant to use halves.
PROBE({.id = "simulation.half-loads",
       .summary = "vload_half and vloada_half turn halves into floats exactly, with or without cl_khr_fp16",
       .spec = c_spec("the-half-data-type"),
       .rule = "Every device can load halves as floats, and in the full profile denormal halves are kept.",
       .uses = {"vload_half", "vload_half2", "vload_half3", "vload_half4", "vload_half8", "vload_half16",
                "vloada_half2", "vloada_half3", "vloada_half4", "vloada_half8", "vloada_half16"},
       .reports = {"https://github.com/KhronosGroup/OpenCL-CTS/pull/1419",
                   "https://github.com/llvm/llvm-project/issues/55275"},
       .builds_on = {"simulation.vector-types", "simulation.vector-load-store"},
       .workaround = "Load the bits as ushort, and assemble the float from its fields."},
      half_load_cases()) {
  const auto from_fields = [](const SweepDevice&, SweepTrial& trial) {
    trial.formula.code = "(float#)(BY_LANE#(FLOAT_FROM_HALF_BITS, x))";
  };
  TRIGGER { sweep(gpu, cases, {.sampler = any_half, .adjustments = {with_stored_denormals}, .needs_ieee_754 = false}); }
  WORKAROUND {
    sweep(gpu, cases,
          {.sampler = any_half, .adjustments = {with_stored_denormals, from_fields}, .needs_ieee_754 = false});
  }
}

static Formulas half_stores() {
  std::vector<ConversionMode> modes = rounding_modes();
  modes.push_back({"", converted<Rounding::to_even>});
  Formulas formulas;
  for (const ConversionMode& mode : modes) {
    formulas.push_back({.name = "vstore_half" + mode.suffix,
                        .code = "vstore_half#" + mode.suffix + "(x, i, (global half*)results + (lanes == 3 ? i : 0));",
                        .exact = mode.exact,
                        .result = &stored_half_type});
  }
  return formulas;
}

// Every fourth value lies halfway between two halves, or just to either side of that.
static Exact beside_half_ties(const Draw& draw) {
  if (draw.index % 4 != 0) return real_sample(draw);
  const Exact significand = 1024 + draw.random % 1024;
  const Exact tie = std::ldexp(significand + Exact(0.5), int(draw.index % 29) - 24);
  const int side = int(draw.index % 3) - 1;
  return tie * (1 + side * draw.type.ulp_at(1));
}

// The hardware has one direction at most, so the others are written by hand, overflow and denormals included.
PROBE({.id = "simulation.half-stores",
       .summary = "vstore_half rounds floats and doubles to halves in the direction named",
       .spec = c_spec("vector-data-load-and-store-functions"),
       .rule = "The value is rounded once, in the mode of the suffix or else to nearest even. Only the embedded "
               "profile may flush it.",
       .uses = names_of(half_stores()),
       .builds_on = {"simulation.half-loads"}},
      sweep_cases(real_types, {.always = {1}, .one_of = {3, 4}, .with_vector_unit = {3, 4}}, half_stores())) {
  TRIGGER { sweep(gpu, cases, {beside_half_ties, {with_stored_denormals}}); }
}

struct HalfVector {
  bool is_aligned;
  int width;

  // A plain form needs the alignment of one half only.
  int start() const { return is_aligned ? 0 : 1; }
  int stride() const { return is_aligned && width == 3 ? 4 : width; }
  std::string ending() const { return text(is_aligned ? "a" : "", "_half", width_suffix(width)); }
};

static Cases<HalfVector> half_vectors() {
  Cases<HalfVector> cases;
  for (const bool is_aligned : {false, true}) {
    for (const int width : {1, 2, 3, 4, 8, 16}) {
      const HalfVector vector{is_aligned, width};
      if (width > 1 || !is_aligned) cases.push_back({"vstore" + vector.ending(), vector});
    }
  }
  return cases;
}

constexpr size_t half_slot_bytes = 128;
constexpr size_t half_slot = half_slot_bytes / sizeof(cl_half);

static void expect_half_vector_moved(const HalfVector& vector, const std::vector<cl_half>& given,
                                     std::vector<cl_half> observed) {
  const int from = vector.start() + vector.stride();
  const int to = from + vector.stride();
  std::vector<cl_half> expected = given;
  std::copy_n(&given[from], vector.width, &expected[to]);
  const int next = to + vector.width;
  const cl_half after_vector = observed[next];
  if (vector.stride() > vector.width) observed[next] = given[next];
  expect_values("the bits of the halves", observed, expected);
  not_required([&] { expect_equal("the bits of the half after the third", after_vector, given[next]); });
}

// Each address space has overloads of its own. PoCL and Intel's CPU runtime write four halves for vstorea_half3.
PROBE({.id = "simulation.half-vectors-in-memory",
       .summary = "Loads and stores of halves touch just their own elements, in global, local and private memory",
       .spec = c_spec("vector-data-load-and-store-functions"),
       .rule = "The plain forms move n halves at any even address. The aligned forms give three halves the room of "
               "four, and the fourth may be read as padding.",
       .uses = {"vload_half", "vstore_half", "vloada_half3", "vstorea_half2", "vstorea_half3", "vstorea_half4",
                "vstorea_half8", "vstorea_half16"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.half-loads"}},
      combined(half_vectors(), words({"global", "local", "private"}))) {
  TRIGGER {
    const auto chosen = cases.chosen();
    std::string source = kernel_file("simulation/half_moves.cl");
    for (size_t n = 0; n < chosen.size(); ++n) {
      const auto& [vector, space] = chosen[n].param;
      source += text("  MOVE(", space, ", in_", space, ", vload", vector.ending(), ", vstore", vector.ending(), ", ",
                     vector.start(), ", ", n * half_slot_bytes, ");\n");
    }
    std::vector<cl_half> given(half_slot);
    for (size_t i = 0; i < half_slot; ++i) given[i] = cl_half_from_float(1.37F * float(i + 1), CL_HALF_RTE);
    const auto out = gpu.run(gpu.kernel(source + "}\n"), std::vector<cl_half>(chosen.size() * half_slot), 1, 1,
                             gpu.buffer(given), gpu.buffer(given));
    for (size_t n = 0; n < chosen.size(); ++n) {
      const auto first = out.begin() + n * half_slot;
      run_case(chosen[n].id, [&] {
        expect_half_vector_moved(chosen[n].param.first, given, {first, first + half_slot});
      });
    }
  }
}

static void expect_halves_doubled(const Gpu& gpu, const std::string& first_lines, const std::string& statement) {
  constexpr cl_half one = 0x3c00, two = 0x4000, minus_three = 0xc200, minus_six = 0xc600;
  const auto kernel =
      gpu.kernel(first_lines + "\nkernel void k(global half* h) { size_t i = get_global_id(0); " + statement + " }");
  expect_values("h", gpu.run<cl_half>(kernel, {one, minus_three}, 2), {two, minus_six});
}

// MNN met a driver that lists the extension, and still rejects this with a message that asks for it.
PROBE({.id = "simulation.half-pointers",
       .summary = "A pointer to half can be dereferenced on a device that lists cl_khr_fp16",
       .spec = c_spec("cl_khr_fp16"),
       .rule = "With the extension enabled, half is a scalar type like any other.",
       .uses = {"half", "cl_khr_fp16"},
       .reports = {"https://github.com/alibaba/MNN/pull/4805"},
       .needs = {with_extension("cl_khr_fp16")},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Use vload_half and vstore_half, and compute in float."}) {
  TRIGGER { expect_halves_doubled(gpu, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable", "h[i] += h[i];"); }
  WORKAROUND { expect_halves_doubled(gpu, "", "vstore_half(2 * vload_half(i, h), i, h);"); }
}

// NVIDIA's drivers from 520 on compute with halves and do not say so. FluidX3D knows, and defines the macro itself.
PROBE(
    {.id = "simulation.unlisted-half-arithmetic",
     .kind = Kind::portability,
     .summary = "A device that does not list cl_khr_fp16 does not have half arithmetic either",
     .spec = c_spec("cl_khr_fp16"),
     .rule =
         "A driver need not list an extension of which it has only a part, so the list can hide a feature that works.",
     .uses = {"half", "cl_khr_fp16"},
     .reports =
         {"https://github.com/ProjectPhysX/FluidX3D/blob/014e7eefb8a6e335a940ae3076dba86d93d991eb/src/opencl.hpp"},
     .builds_on = {"simulation.vector-types"},
     .workaround = "Define cl_khr_fp16 and enable it anyway, once a trial kernel has given the right result."}) {
  skip_unless(!gpu.has_extension("cl_khr_fp16"), "the device lists cl_khr_fp16");
  const auto compute = [&] {
    const std::string enable =
        "#ifndef cl_khr_fp16\n#define cl_khr_fp16\n#endif\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable";
    expect_halves_doubled(gpu, enable, "h[i] += h[i];");
  };
  TRIGGER {
    bool works = true;
    try {
      expect_no_error(compute);
    } catch (const Mismatch&) {
      works = false;
    }
    expect_truthful(!works, "cl_khr_fp16 among the extensions, since half arithmetic works", "a list without it");
  }
  WORKAROUND { compute(); }
}

}  // namespace clq
