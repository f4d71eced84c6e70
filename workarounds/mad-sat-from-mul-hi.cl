// Work out both words of the result with mul_hi, and saturate if the upper one is in use.
// Probes: simulation.saturating-multiply-add
// Replaces: mad_sat
#include "common/overloads.cl"

#define CLQ_NARROW_MAD_SAT(T, n) \
  CLQ_FUNCTION T##n clq_mad_sat(T##n x, T##n y, T##n z) { return mad_sat(x, y, z); }

#define CLQ_UNSIGNED_MAD_SAT(T, n)                                \
  CLQ_FUNCTION T##n clq_mad_sat(T##n x, T##n y, T##n z) {         \
    return mul_hi(x, y) != 0 ? (T##n)(~(T)0) : add_sat(x * y, z); \
  }

#define CLQ_SIGNED_MAD_SAT(T, n)                                       \
  CLQ_FUNCTION T##n clq_mad_sat(T##n x, T##n y, T##n z) {              \
    const T top = 8 * sizeof(T) - 1;                                   \
    const T highest = ~(u##T)0 >> 1;                                   \
    const u##T##n product = as_u##T##n(x) * as_u##T##n(y);             \
    const T##n low = as_##T##n(product + as_u##T##n(z));               \
    const T##n carry = as_##T##n(hadd(product, as_u##T##n(z)) >> top); \
    const T##n high = mul_hi(x, y) + carry + (z >> top);               \
    return high == (low >> top) ? low : (high >> top) ^ highest;       \
  }

CLQ_WIDTHS(CLQ_NARROW_MAD_SAT, char)
CLQ_WIDTHS(CLQ_NARROW_MAD_SAT, uchar)
CLQ_WIDTHS(CLQ_NARROW_MAD_SAT, short)
CLQ_WIDTHS(CLQ_NARROW_MAD_SAT, ushort)
CLQ_WIDTHS(CLQ_SIGNED_MAD_SAT, int)
CLQ_WIDTHS(CLQ_UNSIGNED_MAD_SAT, uint)
CLQ_WITH_LONG(CLQ_WIDTHS(CLQ_SIGNED_MAD_SAT, long))
CLQ_WITH_LONG(CLQ_WIDTHS(CLQ_UNSIGNED_MAD_SAT, ulong))
