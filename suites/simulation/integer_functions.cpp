// The integer built-ins and operators.
#include <bit>

#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

static void expect_for_all_integers(const Gpu& gpu, const Formulas& formulas, Sample sample = integer_sample) {
  expect_formulas(gpu, for_types(integer_lane_types(gpu), every_width(gpu), formulas), sample);
}

static int bits_in(const Lane& a) { return 8 * a.type.bytes; }

// The lane's bits, with zeros above them.
static cl_ulong bits_of_x(const Lane& a) { return twos_complement(a.x) & ~cl_ulong{0} >> (64 - bits_in(a)); }

// Processors saturate 8 and 16 bits themselves; the wider types are done by hand, with a case for each sign.
PROBE({.id = "simulation.saturating-arithmetic",
       .summary = "add_sat and sub_sat stop at the ends of every integer type",
       .spec = c_spec("integer-functions"),
       .rule = "The result is the exact one, or the nearest value of the type.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_for_all_integers(gpu, {{"add_sat(x, y)", [](auto& a) { return saturated(a, a.x + a.y); }},
                                  {"sub_sat(x, y)", [](auto& a) { return saturated(a, a.x - a.y); }}});
  }
}

// Intel's CPU runtime of 2026 gives INT_MAX for 0 * 0 - 65536 in a vector of ints, and wraps around for a long.
PROBE({.id = "simulation.saturating-multiply-add",
       .summary = "mad_sat gives the exact result, or the end of the type that is nearest to it",
       .spec = c_spec("integer-functions"),
       .rule = "mad_sat multiplies and adds without overflow, and saturates once, at the end.",
       .builds_on = {"simulation.vector-types"},
       .workaround = "Work out both words of the result with mul_hi, and saturate if the upper one is in use."}) {
  auto formulas = for_types(integer_lane_types(gpu), every_width(gpu),
                            {{"mad_sat(x, y, z)", [](auto& a) { return saturated(a, std::fma(a.x, a.y, a.z)); }}});
  TRIGGER { expect_formulas(gpu, formulas, integer_sample); }
  WORKAROUND {
    for (auto& f : formulas) {
      if (f.type.bytes >= 4) f.code = f.type.lowest < 0 ? "SIGNED_MAD_SAT(@, @#);" : "UNSIGNED_MAD_SAT(@, @#);";
    }
    expect_formulas(gpu, formulas, integer_sample);
  }
}

static Exact halved_sum(const Lane& a, int extra) {
  const Exact x = std::floor(a.x / 2), y = std::floor(a.y / 2);
  return x + y + std::floor((a.x - 2 * x + (a.y - 2 * y) + extra) / 2);
}

// Each needs one bit more than its type has on the way, which the 64-bit forms cannot borrow from a wider one.
PROBE({.id = "simulation.integer-means-and-distances",
       .summary = "hadd, rhadd, abs and abs_diff do not overflow on the way to their result",
       .spec = c_spec("integer-functions"),
       .rule = "The sums and differences inside them do not wrap, and abs and abs_diff return the unsigned type.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_for_all_integers(gpu, {{"hadd(x, y)", [](auto& a) { return halved_sum(a, 0); }},
                                  {"rhadd(x, y)", [](auto& a) { return halved_sum(a, 1); }},
                                  {"as_@#(abs(x))", [](auto& a) { return std::abs(a.x); }},
                                  {"as_@#(abs_diff(x, y))", [](auto& a) { return std::abs(a.x - a.y); }}});
  }
}

// Before AVX-512, x86 has no unsigned or 64-bit comparison of vectors, so these are pieced together.
PROBE({.id = "simulation.integer-extremes",
       .summary = "min, max and clamp order every integer type by its own signedness",
       .spec = c_spec("integer-functions"),
       .rule = "They compare values of the arguments' type. clamp takes integers from OpenCL 1.1.",
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_for_all_integers(gpu, {{"min(x, y)", [](auto& a) { return std::min(a.x, a.y); }},
                                  {"max(x, y)", [](auto& a) { return std::max(a.x, a.y); }},
                                  {"clamp(x, min(y, z), max(y, z))",
                                   [](auto& a) { return std::clamp(a.x, std::min(a.y, a.z), std::max(a.y, a.z)); }}});
  }
}

// The rounded product can only have crossed a multiple of 2^bits upwards, and fma tells whether it did.
static Exact high_half(const Lane& a) {
  const Exact high = std::floor(std::ldexp(a.x * a.y, -bits_in(a)));
  return high - (std::fma(a.x, a.y, -std::ldexp(high, bits_in(a))) < 0);
}

// Signed overflow is undefined, so only an unsigned result is held to wrapping.
static Exact wrapped_sum(const Lane& a, Exact first, Exact second) {
  if (a.type.lowest == 0) return twos_complement(first) + twos_complement(second);
  return saturated(a, first) == first && saturated(a, first + second) == first + second ? first + second : any_result;
}

// NVIDIA's drivers from 470 until 515 got mul_hi wrong, and with it the big-number arithmetic of Filecoin's proofs.
PROBE(
    {.id = "simulation.high-half-of-product",
     .summary = "mul_hi and mad_hi give the upper half of the full product, for every integer type",
     .spec = c_spec("integer-functions"),
     .rule =
         "mul_hi is the high half of a product twice as wide as the type, and mad_hi adds its third argument to that.",
     .reports = {"https://github.com/filecoin-project/rust-fil-proofs/issues/1525"},
     .builds_on = {"simulation.vector-types"},
     .workaround = "Multiply the half-words, and add up the four partial products."}) {
  TRIGGER {
    expect_for_all_integers(gpu, {{"mul_hi(x, y)", high_half},
                                  {"mad_hi(x, y, z)", [](auto& a) { return wrapped_sum(a, high_half(a), a.z); }}});
  }
  WORKAROUND {
    auto types = integer_lane_types(gpu);
    std::erase_if(types, [](const LaneType& type) { return type.bytes < 4; });
    expect_formulas(gpu, for_types(types, every_width(gpu), {{"HIGH_HALF_BY_PARTS(@, @#);", high_half}}),
                    integer_sample);
  }
}

// These map to an instruction of their own on GPUs, which must extend the sign from bit 23.
PROBE({.id = "simulation.products-of-24-bits",
       .summary = "mul24 and mad24 multiply all values that fit in 24 bits",
       .spec = c_spec("table-builtin-fast-integer"),
       .rule = "For operands within 24 bits, signed or not, the result is their 32-bit product.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_formulas(gpu,
                    for_types({lane_type<cl_int>("int"), lane_type<cl_uint>("uint")}, every_width(gpu),
                              {{"mul24(x, y)", [](auto& a) { return wrapped_sum(a, a.x * a.y, 0); }},
                               {"mad24(x, y, z)", [](auto& a) { return wrapped_sum(a, a.x * a.y, a.z); }}}),
                    [](auto& type, size_t i, int operand, cl_ulong random) {
                      return std::floor(nearest_in(type, integer_sample(type, i, operand, random)) / 256);
                    });
  }
}

// ROCm 5.2 saw that both factors fit its 24-bit multiplier, and then took the product for 32 bits wide.
PROBE({.id = "simulation.wide-product-of-narrow-values",
       .summary = "The 64-bit product of two values masked to 24 bits keeps its upper word",
       .spec = c_spec("operators-arithmetic"),
       .rule = "A product of ulongs has 64 bits, whatever the compiler knows about the factors.",
       .reports = {"https://github.com/ROCm/legacy-rocm-build/issues/1764"},
       .workaround = "Take the upper word with mul_hi."}) {
  skip_unless(has_long_integers(gpu), "the device does not claim 64-bit integers");
  const auto upper_words = [&](const std::string& expression) {
    const auto kernel =
        gpu.kernel("kernel void k(global uint* v) { size_t i = get_global_id(0); ulong n = v[i] & 0xffffffu; v[i] = " +
                   expression + "; }");
    return gpu.run<cl_uint>(kernel, {0xffffffff, 0x12800000, 0x10000, 0xffff}, 4);
  };
  CONTROL { expect_values("the factors", upper_words("n"), {0xffffff, 0x800000, 0x10000, 0xffff}); }
  TRIGGER { expect_values("the upper words", upper_words("(n * n) >> 32"), {0xffff, 0x4000, 1, 0}); }
  WORKAROUND { expect_values("the upper words", upper_words("mul_hi((uint)n, (uint)n)"), {0xffff, 0x4000, 1, 0}); }
}

// A narrow type that is counted in a 32-bit register gains bits, and the processor's count of zero is undefined.
PROBE({.id = "simulation.bit-counts",
       .summary = "clz, popcount and ctz count within the type's own width, for zero too",
       .spec = c_spec("integer-functions"),
       .rule =
           "clz and ctz of zero are the number of bits in the type. popcount came with OpenCL C 1.2 and ctz with 2.0.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    Formulas formulas{{"clz(x)", [](auto& a) { return Exact(std::countl_zero(bits_of_x(a)) - 64 + bits_in(a)); }}};
    if (gpu.version() >= Version{1, 2})
      formulas.push_back({"popcount(x)", [](auto& a) { return Exact(std::popcount(bits_of_x(a))); }});
    if (!modern_c_option(gpu).empty())
      formulas.push_back(
          {"ctz(x)", [](auto& a) { return Exact(std::min(std::countr_zero(bits_of_x(a)), bits_in(a))); }});
    expect_formulas(gpu, for_types(integer_lane_types(gpu), every_width(gpu), formulas), integer_sample,
                    modern_c_option(gpu));
  }
}

static int shift_count(const Lane& a) { return int(twos_complement(a.y) % bits_in(a)); }

static Exact rotated(const Lane& a, int count) {
  return bits_of_x(a) << count | bits_of_x(a) >> (bits_in(a) - count) % bits_in(a);
}

// John the Ripper avoids the 64-bit rotate of NVIDIA's driver for macOS, and a count of 56 on old AMD drivers.
PROBE(
    {.id = "simulation.rotate",
     .summary = "rotate turns every integer type by any count, variable or constant",
     .spec = c_spec("integer-functions"),
     .rule = "Bits that leave on the left come back on the right, and the count is taken modulo the width.",
     .reports =
         {"https://github.com/openwall/john/blob/3ea0f8d299337dbf7d879d873652ef126b830a3b/run/opencl/opencl_rotate.h"},
     .builds_on = {"simulation.vector-types"},
     .workaround = "Combine two shifts of an unsigned value."}) {
  const auto by_y = [](const Lane& a) { return rotated(a, shift_count(a)); };
  TRIGGER {
    expect_for_all_integers(
        gpu, {{"rotate(x, y)", by_y}, {"rotate(x, (@#)56)", [](auto& a) { return rotated(a, 56 % bits_in(a)); }}});
  }
  WORKAROUND {
    auto types = integer_lane_types(gpu);
    std::erase_if(types, [](const LaneType& type) { return type.lowest < 0 || type.bytes < 4; });
    expect_formulas(gpu, for_types(types, every_width(gpu), {{"x << y | x >> -y", by_y}}), integer_sample);
  }
}

// Intel's graphics compiler narrowed the constant to 16 bits, and rotated it as a short.
PROBE({.id = "simulation.rotate-small-constant",
       .summary = "The constant 1, rotated by the work-item's id, visits all 32 bits",
       .spec = c_spec("integer-functions"),
       .rule = "A rotation is as wide as the type of its arguments, whatever their values.",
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

// LLVM recognises these and puts an intrinsic in their place, which a driver then has to know. Oclgrind does not
// know the one for rotation, and so cannot run SHA-256.
PROBE({.id = "simulation.integer-idioms",
       .summary = "Rotation, byte swapping, saturation and the like work when they are written out with operators",
       .spec = c_spec("operators-shift"),
       .rule = "These are plain integer expressions, and an optimiser must keep their meaning.",
       .reports = {"https://github.com/jrprice/Oclgrind/issues/205", "https://github.com/jrprice/Oclgrind/issues/89"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Build with -cl-opt-disable."}) {
  const auto idioms =
      for_types({lane_type<cl_uint>("uint")}, {1},
                {{"x << 5 | x >> 27", [](auto& a) { return Exact(std::rotl(cl_uint(a.x), 5)); }},
                 {"x << 1 | y >> 31", [](auto& a) { return 2 * a.x + std::floor(a.y / 0x1p31); }},
                 {"x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24",
                  [](auto& a) {
                    return Exact(std::rotl(cl_uint(a.x) & 0xff00ff, 24) | std::rotl(cl_uint(a.x) & 0xff00ff00, 8));
                  }},
                 {"x + y < x ? ~0u : x + y", [](auto& a) { return saturated(a, a.x + a.y); }},
                 {"x > y ? x - y : 0", [](auto& a) { return saturated(a, a.x - a.y); }},
                 {"y != 0 && x * y / y != x", [](auto& a) { return Exact(a.x * a.y > a.type.highest); }}});
  TRIGGER { expect_formulas(gpu, idioms, integer_sample); }
  WORKAROUND { expect_formulas(gpu, idioms, integer_sample, "-cl-opt-disable"); }
}

// C leaves a count beyond the width undefined, so a compiler for C has to be taught otherwise.
PROBE({.id = "simulation.shift-counts",
       .summary = "A shift takes its count modulo the width of the lane",
       .spec = c_spec("operators-shift"),
       .rule = "Only the low bits of the count are used, and a negative value shifted right is filled with ones.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    auto formulas = for_types(integer_lane_types(gpu), every_width(gpu),
                              {{"x << y", [](auto& a) { return Exact(bits_of_x(a) << shift_count(a)); }},
                               {"x >> y", [](auto& a) { return std::floor(std::ldexp(a.x, -shift_count(a))); }}});
    // A narrow scalar is promoted to int first, and so has another modulus.
    for (auto& f : formulas) f.widths = f.type.bytes < 4 ? vector_widths(gpu) : f.widths;
    expect_formulas(gpu, formulas, integer_sample);
  }
}

// GPUs have no integer divider: they estimate the quotient in floating point and correct it.
PROBE({.id = "simulation.integer-division",
       .summary = "Quotients and remainders are exact for every integer type, by variable and by constant divisors",
       .spec = c_spec("operators-arithmetic"),
       .rule = "As in C99, the quotient is truncated towards zero and the remainder has the sign of the dividend.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_formulas(gpu,
                    for_types(integer_lane_types(gpu), {1, 4},
                              {{"x / y", [](auto& a) { return (a.x - std::fmod(a.x, a.y)) / a.y; }},
                               {"x % y", [](auto& a) { return std::fmod(a.x, a.y); }},
                               {"x / (@)7", [](auto& a) { return (a.x - std::fmod(a.x, 7)) / 7; }}}),
                    [](auto& type, size_t i, int operand, cl_ulong random) {
                      const Exact value = nearest_in(type, integer_sample(type, i, operand, random));
                      return operand == 1 && (value == 0 || value == -1) ? 3 : value;
                    });
  }
}

// The high half keeps its sign and the low half must not have one.
PROBE({.id = "simulation.upsample",
       .summary = "upsample joins two integers into one of twice the width",
       .spec = c_spec("integer-functions"),
       .rule = "The first argument becomes the high half of the result and the second, unsigned, the low half.",
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    Formulas formulas;
    for (const auto& type : integer_lane_types(gpu)) {
      for (const auto& wide : integer_lane_types(gpu)) {
        if (wide.bytes != 2 * type.bytes || (wide.lowest < 0) != (type.lowest < 0)) continue;
        const auto joined = [](const Lane& a) { return std::ldexp(a.x + (a.y < 0), bits_in(a)) + a.y; };
        formulas.push_back({type.lowest < 0 ? "upsample(x, as_u@#(y))" : "upsample(x, y)", joined, 0, 0, type, wide,
                            every_width(gpu)});
      }
    }
    expect_formulas(gpu, formulas, integer_sample);
  }
}

template <class X, class Y>
Exact dot_of_bytes(const Lane& a) {
  Exact sum = 0;
  for (int at = 0; at < 32; at += 8) sum += X(twos_complement(a.x) >> at) * Y(twos_complement(a.y) >> at);
  return sum;
}

// A driver that announces the extension without having it stops quantised networks from building at all.
PROBE({.id = "simulation.integer-dot-product",
       .summary = "The packed dot products work on a device that lists cl_khr_integer_dot_product",
       .spec = c_spec("cl_khr_integer_dot_product"),
       .rule = "The extension requires the functions for four bytes packed in a word, signed, unsigned and mixed.",
       .needs = {with_extension("cl_khr_integer_dot_product")},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Widen the bytes to int, multiply them and add the products."}) {
  const auto expect_sums = [&](const Formulas& formulas) {
    expect_formulas(gpu, for_types({lane_type<cl_int>("int")}, {1}, formulas), integer_sample, modern_c_option(gpu));
  };
  TRIGGER {
    expect_sums({{"dot_4x8packed_uu_uint(x, y)", dot_of_bytes<cl_uchar, cl_uchar>},
                 {"dot_4x8packed_ss_int(x, y)", dot_of_bytes<cl_char, cl_char>},
                 {"dot_4x8packed_us_int(x, y)", dot_of_bytes<cl_uchar, cl_char>},
                 {"dot_4x8packed_su_int(x, y)", dot_of_bytes<cl_char, cl_uchar>},
                 {"dot_acc_sat_4x8packed_ss_int(x, y, z)",
                  [](auto& a) { return saturated(a, dot_of_bytes<cl_char, cl_char>(a) + a.z); }}});
  }
  WORKAROUND {
    expect_sums(
        {{"int4 p = convert_int4(as_uchar4(x)) * convert_int4(as_char4(y)); results[i] = p.x + p.y + p.z + p.w;",
          dot_of_bytes<cl_uchar, cl_char>}});
  }
}

static Exact reversed_bits(const Lane& a) {
  cl_ulong reversed = 0;
  for (int bit = 0; bit < bits_in(a); ++bit) reversed = reversed << 1 | (bits_of_x(a) >> bit & 1);
  return reversed;
}

// A field of no bits, or of all of them, makes the usual mask of (1 << count) - 1 go wrong.
PROBE({.id = "simulation.bit-fields",
       .summary = "The bit-field functions and bit_reverse work on a device that lists cl_khr_extended_bit_ops",
       .spec = c_spec("extended-bit-operations"),
       .rule = "A field may be empty or fill the type, and the signed extraction repeats the field's top bit.",
       .needs = {with_extension("cl_khr_extended_bit_ops")},
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    const Formulas formulas{
        {"bit_reverse(x)", reversed_bits},
        {"bitfield_insert(x, y, 2, 5)",
         [](auto& a) { return Exact((bits_of_x(a) & ~cl_ulong{124}) | (twos_complement(a.y) << 2 & 124)); }},
        {"bitfield_insert(x, y, 0, 8 * sizeof(@))", [](auto& a) { return a.y; }},
        {"as_@#(bitfield_extract_unsigned(x, 2, 5))", [](auto& a) { return Exact(bits_of_x(a) >> 2 & 31); }},
        {"as_@#(bitfield_extract_signed(x, 2, 5))", [](auto& a) { return Exact(cl_char(bits_of_x(a) << 1) >> 3); }},
        {"as_@#(bitfield_extract_signed(x, 3, 0))", [](auto&) { return 0.0L; }}};
    expect_formulas(gpu, for_types(integer_lane_types(gpu), every_width(gpu), formulas), integer_sample,
                    modern_c_option(gpu));
  }
}

}  // namespace clq
