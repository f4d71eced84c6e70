// The built-ins and operators that compute with integers.
#include "extensions.hpp"
#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

// Processors saturate 8 and 16 bits themselves; the wider types are done by hand, with a case for each sign.
PROBE({.id = "simulation.saturating-arithmetic",
       .summary = "add_sat and sub_sat stop at the ends of every integer type",
       .spec = c_spec("integer-functions"),
       .rule = "The result is the exact one, or the nearest value of the type.",
       .uses = {"add_sat", "sub_sat"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(integer_types, sampled_widths,
                  {{"add_sat", "add_sat(x, y)", [](auto& a) { return saturated(a, a.x + a.y); }},
                   {"sub_sat", "sub_sat(x, y)", [](auto& a) { return saturated(a, a.x - a.y); }}})) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
}

// Intel's CPU runtime of 2026 gives INT_MAX for 0 * 0 - 65536 in a vector of ints, and wraps around for a long.
PROBE({.id = "simulation.saturating-multiply-add",
       .summary = "mad_sat gives the exact result, or the end of the type that is nearest to it",
       .spec = c_spec("integer-functions"),
       .rule = "mad_sat multiplies and adds without overflow, and saturates once, at the end.",
       .uses = {"mad_sat"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Work out both words of the result with mul_hi, and saturate if the upper one is in use."},
      sweep_cases(integer_types, sampled_widths,
                  {{"mad_sat", "mad_sat(x, y, z)", [](auto& a) { return saturated(a, std::fma(a.x, a.y, a.z)); }}})) {
  const auto from_both_words = [](const SweepDevice&, SweepTrial& trial) {
    if (trial.type.bytes < 4) return;
    trial.formula.code = trial.type.is_signed() ? "SIGNED_MAD_SAT(@, @#);" : "UNSIGNED_MAD_SAT(@, @#);";
  };
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
  WORKAROUND { sweep(gpu, cases, {integer_sample, {from_both_words}}); }
}

static Exact halved_sum(const Lane& a, int extra) {
  const Exact x = std::floor(a.x / 2);
  const Exact y = std::floor(a.y / 2);
  return x + y + std::floor((a.x - 2 * x + (a.y - 2 * y) + extra) / 2);
}

// Each needs one bit more than its type has on the way, which the 64-bit forms cannot borrow from a wider one.
PROBE({.id = "simulation.integer-means-and-distances",
       .summary = "hadd, rhadd, abs and abs_diff do not overflow on the way to their result",
       .spec = c_spec("integer-functions"),
       .rule = "The sums and differences inside them do not wrap, and abs and abs_diff return the unsigned type.",
       .uses = {"hadd", "rhadd", "abs", "abs_diff"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(integer_types, sampled_widths,
                  {{"hadd", "hadd(x, y)", [](auto& a) { return halved_sum(a, 0); }},
                   {"rhadd", "rhadd(x, y)", [](auto& a) { return halved_sum(a, 1); }},
                   {"abs", "as_@#(abs(x))", [](auto& a) { return std::abs(a.x); }},
                   {"abs_diff", "as_@#(abs_diff(x, y))", [](auto& a) { return std::abs(a.x - a.y); }}})) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
}

static Exact clamped_between_others(const Lane& a) { return std::clamp(a.x, std::min(a.y, a.z), std::max(a.y, a.z)); }

// Before AVX-512, x86 has no unsigned or 64-bit comparison of vectors, so these are pieced together. Oclgrind gets the
// forms with a scalar bound wrong.
PROBE({.id = "simulation.integer-extremes",
       .summary = "min, max and clamp order every integer type by its own signedness",
       .spec = c_spec("integer-functions"),
       .rule = "They compare values of the arguments' type. clamp takes integers from OpenCL 1.1.",
       .uses = {"min", "max", "clamp"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(integer_types, sampled_widths,
                  {{"min", "min(x, y)", [](auto& a) { return std::min(a.x, a.y); }},
                   {"max", "max(x, y)", [](auto& a) { return std::max(a.x, a.y); }},
                   {"clamp", "clamp(x, min(y, z), max(y, z))", clamped_between_others},
                   {"min;y=scalar", "min(x, (@)100)", [](auto& a) { return std::min(a.x, Exact(100)); }},
                   {"max;y=scalar", "max(x, (@)100)", [](auto& a) { return std::max(a.x, Exact(100)); }},
                   {"clamp;bounds=scalar", "clamp(x, (@)3, (@)100)",
                    [](auto& a) { return std::clamp(a.x, Exact(3), Exact(100)); }}})) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
}

// The rounded product can only have crossed a multiple of 2^bits upwards, and fma tells whether it did.
static Exact high_half(const Lane& a) {
  const Exact high = std::floor(std::ldexp(a.x * a.y, -bits_in(a)));
  return high - (std::fma(a.x, a.y, -std::ldexp(high, bits_in(a))) < 0);
}

// Signed overflow is undefined, so only an unsigned result is held to wrapping.
static Exact wrapped_sum(const Lane& a, Exact first, Exact second) {
  if (!a.type.is_signed()) return twos_complement(first) + twos_complement(second);
  return saturated(a, first) == first && saturated(a, first + second) == first + second ? first + second : any_result;
}

// The whole product of a narrow type fits in one word.
static void from_partial_products(const SweepDevice&, SweepTrial& trial) {
  const int bits = 8 * trial.type.bytes;
  std::string& code = trial.formula.code;
  code = bits >= 32 ? "HIGH_HALF_BY_PARTS(@, @#);"
                    : text("results[i] = convert_@#(convert_uint#(x) * convert_uint#(y) >> ", bits, ");");
  if (trial.formula.name == "mad_hi") code += " results[i] += z;";
}

// NVIDIA's drivers from 470 until 515 got mul_hi wrong, and with it the big-number arithmetic of Filecoin's proofs.
PROBE(
    {.id = "simulation.high-half-of-product",
     .summary = "mul_hi and mad_hi give the upper half of the full product, for every integer type",
     .spec = c_spec("integer-functions"),
     .rule =
         "mul_hi is the high half of a product twice as wide as the type, and mad_hi adds its third argument to that.",
     .uses = {"__opencl_c_int64", "mul_hi", "mad_hi"},
     .reports = {"https://github.com/filecoin-project/rust-fil-proofs/issues/1525"},
     .builds_on = {"simulation.vector-types"},
     .workaround = "Multiply the half-words, and add up the four partial products."},
    sweep_cases(integer_types, sampled_widths,
                {{"mul_hi", "mul_hi(x, y)", high_half},
                 {"mad_hi", "mad_hi(x, y, z)", [](auto& a) { return wrapped_sum(a, high_half(a), a.z); }}})) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
  WORKAROUND { sweep(gpu, cases, {integer_sample, {from_partial_products}}); }
}

static Exact upper_24_bits_sample(const Draw& draw) {
  return std::floor(nearest_in(draw.type, integer_sample(draw)) / 256);
}

// These map to an instruction of their own on GPUs, which must extend the sign from bit 23.
PROBE({.id = "simulation.products-of-24-bits",
       .summary = "mul24 and mad24 multiply all values that fit in 24 bits",
       .spec = c_spec("table-builtin-fast-integer"),
       .rule = "For operands within 24 bits, signed or not, the result is their 32-bit product.",
       .uses = {"mul24", "mad24"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases({&int_type, &uint_type}, sampled_widths,
                  {{"mul24", "mul24(x, y)", [](auto& a) { return wrapped_sum(a, a.x * a.y, 0); }},
                   {"mad24", "mad24(x, y, z)", [](auto& a) { return wrapped_sum(a, a.x * a.y, a.z); }}})) {
  TRIGGER { sweep(gpu, cases, {upper_24_bits_sample}); }
}

// ROCm 5.2 saw that both factors fit its 24-bit multiplier, and then took the product for 32 bits wide.
PROBE({.id = "simulation.wide-product-of-narrow-values",
       .summary = "The 64-bit product of two values masked to 24 bits keeps its upper word",
       .spec = c_spec("operators-arithmetic"),
       .rule = "A product of ulongs has 64 bits, whatever the compiler knows about the factors.",
       .uses = {"clBuildProgram"},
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

// A divisor of 0 has no quotient, and the least value over -1 overflows. So each sample has only one of the latter two.
static Exact safe_divisor_sample(const Draw& draw) {
  const Exact value = nearest_in(draw.type, integer_sample(draw));
  if (draw.operand != Operand::y) return is_special(draw) ? value : std::max(value, draw.type.lowest + 1);
  if (value != 0 && value != -1) return value;
  return is_special(draw) ? 3 : -1;
}

static Exact truncated_quotient(Exact dividend, Exact divisor) {
  return (dividend - std::fmod(dividend, divisor)) / divisor;
}

// GPUs have no integer divider: they estimate the quotient in floating point and correct it.
PROBE({.id = "simulation.integer-division",
       .summary = "Quotients and remainders are exact for every integer type, by variable and by constant divisors",
       .spec = c_spec("operators-arithmetic"),
       .rule = "As in C99, the quotient is truncated towards zero and the remainder has the sign of the dividend.",
       .uses = {"clBuildProgram"},
       .builds_on = {"simulation.vector-types"}},
      sweep_cases(integer_types, {.always = {1, 4}},
                  {{"divide", "x / y", [](auto& a) { return truncated_quotient(a.x, a.y); }},
                   {"remainder", "x % y", [](auto& a) { return std::fmod(a.x, a.y); }},
                   {"divide;by=7", "x / (@)7", [](auto& a) { return truncated_quotient(a.x, 7); }},
                   {"divide;by=8", "x / (@)8", [](auto& a) { return truncated_quotient(a.x, 8); }},
                   {"remainder;by=8", "x % (@)8", [](auto& a) { return std::fmod(a.x, 8); }}})) {
  TRIGGER { sweep(gpu, cases, {safe_divisor_sample}); }
}

template <class X, class Y>
Exact dot_of_bytes(const Lane& a) {
  Exact sum = 0;
  for (int at = 0; at < 32; at += 8) sum += X(twos_complement(a.x) >> at) * Y(twos_complement(a.y) >> at);
  return sum;
}

// `signs` is such as "us_int".
template <class X, class Y>
Formulas packed_dot_products(const std::string& signs) {
  const std::string plain = "dot_4x8packed_" + signs;
  const std::string saturating = "dot_acc_sat_4x8packed_" + signs;
  return {{plain, plain + "(x, y)", dot_of_bytes<X, Y>},
          {saturating, saturating + "(x, y, z)", [](auto& a) { return saturated(a, dot_of_bytes<X, Y>(a) + a.z); }}};
}

static SweepCases packed_dot_cases() {
  const Formulas of_unsigned = packed_dot_products<cl_uchar, cl_uchar>("uu_uint");
  SweepCases cases = sweep_cases({&uint_type}, scalar_alone, {of_unsigned.back()});
  for (const Formulas& formulas :
       {Formulas{of_unsigned.front()}, packed_dot_products<cl_char, cl_char>("ss_int"),
        packed_dot_products<cl_uchar, cl_char>("us_int"), packed_dot_products<cl_char, cl_uchar>("su_int")}) {
    add_cases(cases, sweep_cases({&int_type}, scalar_alone, formulas));
  }
  return cases;
}

static void from_widened_bytes(const SweepDevice&, SweepTrial& trial) {
  const std::string& name = trial.formula.name;
  const size_t signs = name.find("packed_") + std::string("packed_").size();
  const auto bytes = [&](size_t operand) { return name[signs + operand] == 'u' ? "uchar4" : "char4"; };
  trial.formula.code = text(
      "int4 p = convert_int4(as_", bytes(0), "(x)) * convert_int4(as_", bytes(1), "(y)); ",
      "@ sum = p.x + p.y + p.z + p.w; results[i] = ", name.starts_with("dot_acc_sat") ? "add_sat(sum, z);" : "sum;");
}

// A driver that announces the extension without having it stops quantised networks from building at all.
PROBE({.id = "simulation.integer-dot-product",
       .summary = "The packed dot products work on a device that lists cl_khr_integer_dot_product",
       .spec = c_spec("cl_khr_integer_dot_product"),
       .rule = "The extension requires the functions for four bytes packed in a word, signed, unsigned and mixed.",
       .uses = {"cl_khr_integer_dot_product", "__opencl_c_integer_dot_product_input_4x8bit_packed",
                "dot_4x8packed_uu_uint", "dot_4x8packed_ss_int", "dot_4x8packed_us_int", "dot_4x8packed_su_int",
                "dot_acc_sat_4x8packed_ss_int"},
       .needs = {with_extension("cl_khr_integer_dot_product")},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Widen the bytes to int, multiply them and add the products."},
      packed_dot_cases()) {
  TRIGGER { sweep(gpu, cases, {.sampler = integer_sample, .options = modern_c_option(gpu)}); }
  WORKAROUND { sweep(gpu, cases, {integer_sample, {from_widened_bytes}, modern_c_option(gpu)}); }
}

template <class X, class Y>
Formula dot_of_vectors(const std::string& x_type, const std::string& y_type) {
  return {text("dot;", x_type, ";", y_type), text("dot(as_", x_type, "(x), as_", y_type, "(y))"), dot_of_bytes<X, Y>};
}

template <class X, class Y>
Formula saturating_dot_of_vectors(const std::string& x_type, const std::string& y_type) {
  return {text("dot_acc_sat;", x_type, ";", y_type), text("dot_acc_sat(as_", x_type, "(x), as_", y_type, "(y), z)"),
          [](auto& a) { return saturated(a, dot_of_bytes<X, Y>(a) + a.z); }};
}

static SweepCases dot_of_vector_cases() {
  SweepCases cases = sweep_cases(
      {&int_type}, scalar_alone,
      {dot_of_vectors<cl_char, cl_char>("char4", "char4"), dot_of_vectors<cl_uchar, cl_char>("uchar4", "char4"),
       dot_of_vectors<cl_char, cl_uchar>("char4", "uchar4"),
       saturating_dot_of_vectors<cl_char, cl_char>("char4", "char4"),
       saturating_dot_of_vectors<cl_uchar, cl_char>("uchar4", "char4"),
       saturating_dot_of_vectors<cl_char, cl_uchar>("char4", "uchar4")});
  add_cases(cases, sweep_cases({&uint_type}, scalar_alone,
                               {dot_of_vectors<cl_uchar, cl_uchar>("uchar4", "uchar4"),
                                saturating_dot_of_vectors<cl_uchar, cl_uchar>("uchar4", "uchar4")}));
  return cases;
}

// Hardware has the instruction for one or two pairs of signs, and the others are made from it with a correction.
PROBE({.id = "simulation.integer-dot-product-of-vectors",
       .summary = "dot and dot_acc_sat of four bytes work for each pair of signs, on a device that claims them",
       .spec = c_spec("cl_khr_integer_dot_product"),
       .rule = "The products and their sum are exact, and only the final addition of dot_acc_sat saturates.",
       .uses = {"__opencl_c_integer_dot_product_input_4x8bit", "dot_acc_sat"},
       .needs = {with_opencl(3, 0), with_feature("__opencl_c_integer_dot_product_input_4x8bit")},
       .builds_on = {"simulation.vector-types"}},
      dot_of_vector_cases()) {
  TRIGGER { sweep(gpu, cases, {.sampler = integer_sample, .options = modern_c_option(gpu)}); }
}

}  // namespace clq
