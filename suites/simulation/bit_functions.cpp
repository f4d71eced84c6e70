// The built-ins and operators that count or move the bits of integers.
#include <bit>

#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

// The lane's bits, with zeros above them.
static cl_ulong bits_of_x(const Lane& a) { return twos_complement(a.x) & ~cl_ulong{0} >> (64 - bits_in(a)); }

static Formulas bit_counts() {
  return {{"clz", "clz(x)", [](auto& a) { return Exact(std::countl_zero(bits_of_x(a)) - 64 + bits_in(a)); }},
          {"popcount", "popcount(x)", [](auto& a) { return Exact(std::popcount(bits_of_x(a))); }},
          {"ctz", "ctz(x)", [](auto& a) { return Exact(std::min(std::countr_zero(bits_of_x(a)), bits_in(a))); }}};
}

// A narrow type that is counted in a 32-bit register gains bits, and the processor's count of zero is undefined.
PROBE({.id = "simulation.bit-counts",
       .summary = "clz, popcount and ctz count within the type's own width, for zero too",
       .spec = c_spec("integer-functions"),
       .rule =
           "clz and ctz of zero are the number of bits in the type. popcount came with OpenCL C 1.2 and ctz with 2.0.",
       .uses = names_of(bit_counts()),
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(integer_types, sampled_widths, bit_counts())) {
  const auto if_in_version = [&](const SweepDevice&, SweepTrial& trial) {
    if (trial.formula.name == "popcount") with_opencl(1, 2)(gpu);
    if (trial.formula.name == "ctz") with_modern_c(gpu);
  };
  TRIGGER { sweep(gpu, cases, {integer_sample, {if_in_version}, modern_c_option(gpu)}); }
}

static int shift_count(const Lane& a) { return int(twos_complement(a.y) % bits_in(a)); }

static Exact rotated(const Lane& a, int count) {
  const cl_ulong own_bits = ~cl_ulong{0} >> (64 - bits_in(a));
  return (bits_of_x(a) << count | bits_of_x(a) >> (bits_in(a) - count) % bits_in(a)) & own_bits;
}

static void from_two_shifts(const SweepDevice&, SweepTrial& trial) {
  const std::string unsigned_type = trial.type.is_signed() ? "u@#" : "@#";
  const std::string count = trial.formula.name == "rotate" ? "y" : "(@#)56";
  trial.formula.code = text("TURNED_BY_SHIFTS(@#, ", unsigned_type, ", ", 8 * trial.type.bytes, ", ", count, ");");
}

// John the Ripper avoids the 64-bit rotate of NVIDIA's driver for macOS, and a count of 56 on old AMD drivers.
PROBE(
    {.id = "simulation.rotate",
     .summary = "rotate turns every integer type by any count, variable or constant",
     .spec = c_spec("integer-functions"),
     .rule = "Bits that leave on the left come back on the right, and the count is taken modulo the width.",
     .uses = {"rotate"},
     .reports =
         {"https://github.com/openwall/john/blob/3ea0f8d299337dbf7d879d873652ef126b830a3b/run/opencl/opencl_rotate.h"},
     .builds_on = {"simulation.vector-types"},
     .workaround = "Combine two shifts of an unsigned value."},
    sweep_cases(integer_types, sampled_widths,
                {{"rotate", "rotate(x, y)", [](auto& a) { return rotated(a, shift_count(a)); }},
                 {"rotate;by=56", "rotate(x, (@#)56)", [](auto& a) { return rotated(a, 56 % bits_in(a)); }}})) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
  WORKAROUND { sweep(gpu, cases, {integer_sample, {from_two_shifts}}); }
}

// Intel's graphics compiler narrowed the constant to 16 bits, and rotated it as a short.
PROBE({.id = "simulation.rotate-small-constant",
       .summary = "The constant 1, rotated by the work-item's id, visits all 32 bits",
       .spec = c_spec("integer-functions"),
       .rule = "A rotation is as wide as the type of its arguments, whatever their values.",
       .uses = {"rotate"},
       .reports = {"https://github.com/intel/intel-graphics-compiler/issues/211"},
       .workaround = "Pass the value in from the host, so that the compiler cannot see it."}) {
  const auto expect_single_bits = [&](const std::string& expression) {
    std::vector<cl_uint> expected(64);
    for (int i = 0; i < 64; ++i) expected[i] = std::rotl(1U, i);
    const auto kernel =
        gpu.kernel("kernel void k(global uint* v) { uint n = get_global_id(0); v[n] = " + expression + "; }");
    expect_values("v", gpu.run(kernel, std::vector<cl_uint>(64, 1), 64), expected);
  };
  CONTROL { expect_single_bits("v[n] << n % 32"); }
  TRIGGER { expect_single_bits("rotate(1U, n)"); }
  WORKAROUND { expect_single_bits("rotate(v[n], n)"); }
}

static Exact swapped_bytes(const Lane& a) {
  return std::rotl(cl_uint(a.x) & 0xff00ff, 24) | std::rotl(cl_uint(a.x) & 0xff00ff00, 8);
}

static Formulas integer_idioms() {
  return {{"rotation", "x << 5 | x >> 27", [](auto& a) { return rotated(a, 5); }},
          {"funnel-shift", "x << 1 | y >> 31", [](auto& a) { return 2 * a.x + std::floor(a.y / 0x1p31); }},
          {"byte-swap", "x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24", swapped_bytes},
          {"saturated-sum", "x + y < x ? ~0u : x + y", [](auto& a) { return saturated(a, a.x + a.y); }},
          {"saturated-difference", "x > y ? x - y : 0", [](auto& a) { return saturated(a, a.x - a.y); }},
          {"product-overflows", "y != 0 && x * y / y != x", [](auto& a) { return Exact(a.x * a.y > a.type.highest); }}};
}

// LLVM recognises these and puts an intrinsic in their place, which a driver then has to know. Oclgrind does not
// know the one for rotation, and so cannot run SHA-256.
PROBE({.id = "simulation.integer-idioms",
       .summary = "Rotation, byte swapping, saturation and the like work when they are written out with operators",
       .spec = c_spec("operators-shift"),
       .rule = "These are plain integer expressions, and an optimiser must keep their meaning.",
       .uses = {"clBuildProgram"},
       .reports = {"https://github.com/jrprice/Oclgrind/issues/205", "https://github.com/jrprice/Oclgrind/issues/89"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Build with -cl-opt-disable."},
      sweep_cases({&uint_type}, scalar_alone, integer_idioms())) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
  WORKAROUND { sweep(gpu, cases, {.sampler = integer_sample, .options = "-cl-opt-disable"}); }
}

static SweepCases shift_cases() {
  const Formulas shifts{{"shift-left", "x << y", [](auto& a) { return Exact(bits_of_x(a) << shift_count(a)); }},
                        {"shift-right", "x >> y", [](auto& a) { return std::floor(std::ldexp(a.x, -shift_count(a))); }},
                        {"shift-left;by=67", "x << 67", [](auto& a) { return Exact(bits_of_x(a) << 3); }},
                        {"shift-right;by=67", "x >> 67", [](auto& a) { return std::floor(a.x / 8); }}};
  SweepCases cases = sweep_cases({&int_type, &uint_type, &long_type, &ulong_type}, sampled_widths, shifts);
  // A narrow scalar is promoted to int first, and so has another modulus.
  add_cases(cases, sweep_cases({&char_type, &uchar_type, &short_type, &ushort_type}, sampled_vector_widths, shifts));
  return cases;
}

// C leaves a count beyond the width undefined, so a compiler for C has to be taught otherwise.
PROBE({.id = "simulation.shift-counts",
       .summary = "A shift takes its count modulo the width of the lane",
       .spec = c_spec("operators-shift"),
       .rule = "Only the low bits of the count are used, and a negative value shifted right is filled with ones.",
       .uses = {"clBuildProgram"},
       .builds_on = {"simulation.vector-types"}},
      shift_cases()) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
}

static Exact joined_halves(const Lane& a) { return std::ldexp(a.x + (a.y < 0), bits_in(a)) + a.y; }

static SweepCases upsample_cases() {
  SweepCases cases;
  for (const LaneType* type : integer_types) {
    for (const LaneType* wide : integer_types) {
      if (wide->bytes != 2 * type->bytes || wide->is_signed() != type->is_signed()) continue;
      const Formula upsample{.name = "upsample",
                             .code = type->is_signed() ? "upsample(x, as_u@#(y))" : "upsample(x, y)",
                             .exact = joined_halves,
                             .result = wide};
      add_cases(cases, sweep_cases({type}, sampled_widths, {upsample}));
    }
  }
  return cases;
}

// The high half keeps its sign and the low half must not have one.
PROBE({.id = "simulation.upsample",
       .summary = "upsample joins two integers into one of twice the width",
       .spec = c_spec("integer-functions"),
       .rule = "The first argument becomes the high half of the result and the second, unsigned, the low half.",
       .uses = {"upsample"},
       .builds_on = {"simulation.vector-types"}},
      upsample_cases()) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
}

static Exact reversed_bits(const Lane& a) {
  cl_ulong reversed = 0;
  for (int bit = 0; bit < bits_in(a); ++bit) reversed = reversed << 1 | (bits_of_x(a) >> bit & 1);
  return reversed;
}

// The field of these three has five bits, from bit 2 upwards.
static Exact with_field_inserted(const Lane& a) {
  constexpr cl_ulong field = 0b1111100;
  return (bits_of_x(a) & ~field) | (twos_complement(a.y) << 2 & field);
}

static Exact unsigned_field(const Lane& a) { return bits_of_x(a) >> 2 & 0b11111; }

static Exact signed_field(const Lane& a) { return cl_char(bits_of_x(a) << 1) >> 3; }

static Formulas bit_field_functions() {
  return {
      {"bit_reverse", "bit_reverse(x)", reversed_bits},
      {"bitfield_insert;count=5", "bitfield_insert(x, y, 2, 5)", with_field_inserted},
      {"bitfield_insert;count=all", "bitfield_insert(x, y, 0, 8 * sizeof(@))", [](auto& a) { return a.y; }},
      {"bitfield_extract_unsigned;count=5", "as_@#(bitfield_extract_unsigned(x, 2, 5))", unsigned_field},
      {"bitfield_extract_signed;count=5", "as_@#(bitfield_extract_signed(x, 2, 5))", signed_field},
      {"bitfield_extract_signed;count=0", "as_@#(bitfield_extract_signed(x, 3, 0))", [](auto&) { return Exact(0); }}};
}

struct BitField {
  int offset;
  int count;
  cl_ulong ones;  // As many as the count, from bit 0 upwards.
};

// As FIELD in sweep.cl.
static BitField field_named_by_z(const Lane& a) {
  const cl_ulong z = twos_complement(a.z);
  const int offset = int(z % bits_in(a));
  const int count = int((z >> 1 & 127) % (bits_in(a) - offset + 1));
  return {offset, count, count == 0 ? 0 : ~cl_ulong{0} >> (64 - count)};
}

static Exact with_any_field_inserted(const Lane& a) {
  const BitField field = field_named_by_z(a);
  return (bits_of_x(a) & ~(field.ones << field.offset)) | (twos_complement(a.y) & field.ones) << field.offset;
}

static Exact any_unsigned_field(const Lane& a) {
  const BitField field = field_named_by_z(a);
  return bits_of_x(a) >> field.offset & field.ones;
}

static Exact any_signed_field(const Lane& a) {
  const Exact value = any_unsigned_field(a);
  const Exact range = std::ldexp(Exact(1), field_named_by_z(a).count);
  return 2 * value < range ? value : value - range;
}

static SweepCases bit_field_cases() {
  SweepCases cases = sweep_cases(integer_types, sampled_widths, bit_field_functions());
  add_cases(
      cases,
      sweep_cases(
          integer_types, scalar_alone,
          {{"bitfield_insert;field=any", "bitfield_insert(x, y, FIELD(z))", with_any_field_inserted},
           {"bitfield_extract_unsigned;field=any", "as_@(bitfield_extract_unsigned(x, FIELD(z)))", any_unsigned_field},
           {"bitfield_extract_signed;field=any", "as_@(bitfield_extract_signed(x, FIELD(z)))", any_signed_field}}));
  return cases;
}

// A field of no bits, or of all of them, makes the usual mask of (1 << count) - 1 go wrong.
PROBE({.id = "simulation.bit-fields",
       .summary = "The bit-field functions and bit_reverse work on a device that lists cl_khr_extended_bit_ops",
       .spec = c_spec("extended-bit-operations"),
       .rule = "A field may be empty or fill the type, and the signed extraction repeats the field's top bit.",
       .uses = {"cl_khr_extended_bit_ops", "bit_reverse", "bitfield_insert", "bitfield_extract_unsigned",
                "bitfield_extract_signed"},
       .needs = {with_extension("cl_khr_extended_bit_ops")},
       .builds_on = {"simulation.vector-types"}},
      bit_field_cases()) {
  TRIGGER { sweep(gpu, cases, {.sampler = integer_sample, .options = modern_c_option(gpu)}); }
}

}  // namespace clq
