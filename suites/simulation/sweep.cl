#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef HALF_ARITHMETIC
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#if __OPENCL_VERSION__ < 110 && defined(cl_khr_byte_addressable_store)
#pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable
#endif

#define SAMPLES 1024  // As sweep_samples in sweep_samples.hpp.
#define RESULTS_OFFSET (3 * 8 * SAMPLES)  // As sweep_results_offset in sweep.hpp.

// Opens a block that declares what a formula may name: the operands x, y and z of work-item i, and the arrays of x and
// of results. An array has a lane for each work-item, so wider vectors need fewer of them.
#define CASE(T, Result, width, at)                                         \
  if (i < SAMPLES / (width + (width == 3))) {                              \
    const int lanes = width, count = SAMPLES / (width + (width == 3));     \
    global const T* xs = (global const T*)(data + at);                     \
    global Result* results = (global Result*)(data + at + RESULTS_OFFSET); \
    const T x = xs[i], y = xs[count + i], z = xs[2 * count + i];

// A function of one argument, called on each lane by itself.
#define BY_LANE(f, v) f(v)
#define BY_LANE2(f, v) f(v.s0), f(v.s1)
#define BY_LANE3(f, v) BY_LANE2(f, v), f(v.s2)
#define BY_LANE4(f, v) BY_LANE2(f, v.lo), BY_LANE2(f, v.hi)
#define BY_LANE8(f, v) BY_LANE4(f, v.lo), BY_LANE4(f, v.hi)
#define BY_LANE16(f, v) BY_LANE8(f, v.lo), BY_LANE8(f, v.hi)

// mul_hi from products of half-words, for a signed or unsigned type of 32 or 64 bits. No step overflows.
#define HIGH_HALF_BY_PARTS(Scalar, T)                                                                       \
  const Scalar h = 4 * sizeof(Scalar), low = ((Scalar)1 << h) - 1, quarter = ((Scalar)1 << h / 2) - 1;      \
  const T carry = ((x & low) * ((y & low) >> h / 2) + ((x & low) * (y & quarter) >> h / 2)) >> h / 2;       \
  const T first = (x >> h) * (y & low) + carry, second = (x & low) * (y >> h) + (first & low);              \
  results[i] = (x >> h) * (y >> h) + (first >> h) + (second >> h)

// rotate for a type T, whose unsigned form is U. The masks are for narrow scalars, which are promoted to int.
#define TURNED_BY_SHIFTS(T, U, bits, count)    \
  const U last = (U)(bits - 1);                \
  const U v = as_##U(x);                       \
  const U n = as_##U(count) & last;            \
  const U turned = v << n | v >> (-n & last);  \
  results[i] = as_##T(turned)

#define FLOAT_FROM_HALF_BITS(h)                                           \
  as_float((uint)(h & 0x8000) << 16 |                                     \
           ((h & 0x7c00) == 0        ? as_uint((h & 0x3ff) * 0x1p-24f)    \
            : (h & 0x7c00) == 0x7c00 ? (uint)(h & 0x3ff) << 13 | 0x7f800000 \
                                     : ((uint)(h & 0x7fff) << 13) + 0x38000000))

// mad_sat from the two words of the exact result, for a type of 32 or 64 bits.
#define UNSIGNED_MAD_SAT(Scalar, T) results[i] = mul_hi(x, y) != 0 ? (T)(~(Scalar)0) : add_sat(x * y, z)
#define SIGNED_MAD_SAT(Scalar, T)                                                                  \
  const Scalar top = 8 * sizeof(Scalar) - 1, highest = ~(u##Scalar)0 >> 1;                         \
  const u##T product = as_u##T(x) * as_u##T(y);                                                    \
  const T low = as_##T(product + as_u##T(z)), carry = as_##T(hadd(product, as_u##T(z)) >> top);    \
  const T high = mul_hi(x, y) + carry + (z >> top);                                                \
  results[i] = high == low >> top ? low : high >> top ^ highest

#define ZERO_SIGNED_AS(value, like) (value == 0 ? copysign(value, like) : value)

// An offset and a count of bits that lie within the type of the scalar v.
#define FIELD_OFFSET(v) ((uint)v % (uint)(8 * sizeof(v)))
#define FIELD(v) FIELD_OFFSET(v), ((uint)v >> 1 & 127) % ((uint)(8 * sizeof(v)) - FIELD_OFFSET(v) + 1)

// What a relational function gives for true.
#define TRUTH (lanes == 1 ? 1 : -1)

#define NUMBERED2(T) (T##2)(0, 1)
#define NUMBERED3(T) (T##3)(0, 1, 2)
#define NUMBERED4(T) (T##4)(0, 1, 2, 3)
#define NUMBERED8(T) (T##8)(0, 1, 2, 3, 4, 5, 6, 7)
#define NUMBERED16(T) (T##16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

// The host appends a CASE for each formula, type and width, and the closing brace.
kernel void k(global char* data) {
  const size_t i = get_global_id(0);
