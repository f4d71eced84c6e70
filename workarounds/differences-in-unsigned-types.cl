// Work out abs, abs_diff and sub_sat of signed integers in the unsigned type, where nothing overflows.
// Probes: build.abs-of-least-constant build.integer-built-ins-of-constants
// Replaces: abs abs_diff sub_sat
#include "common/overloads.cl"

// The casts undo the promotion of narrow scalars to int.
#define CLQ_SIGNED_DIFFERENCES(T, n)                                        \
  CLQ_FUNCTION u##T##n clq_abs_diff(T##n x, T##n y) {                       \
    return (u##T##n)(as_u##T##n(max(x, y)) - as_u##T##n(min(x, y)));        \
  }                                                                         \
  CLQ_FUNCTION u##T##n clq_abs(T##n x) { return clq_abs_diff(x, (T##n)0); } \
  CLQ_FUNCTION T##n clq_sub_sat(T##n x, T##n y) {                           \
    const u##T##n highest = (u##T##n)((u##T)~(u##T)0 >> 1);                 \
    const u##T##n distance = clq_abs_diff(x, y);                            \
    const u##T##n above = min(distance, highest);                           \
    const u##T##n below = (u##T##n)(-min(distance, (u##T##n)(~highest)));   \
    return x < y ? as_##T##n(below) : as_##T##n(above);                     \
  }

#define CLQ_UNSIGNED_DIFFERENCES(T, n)                                      \
  CLQ_FUNCTION T##n clq_abs_diff(T##n x, T##n y) { return abs_diff(x, y); } \
  CLQ_FUNCTION T##n clq_abs(T##n x) { return x; }                           \
  CLQ_FUNCTION T##n clq_sub_sat(T##n x, T##n y) { return sub_sat(x, y); }

CLQ_SIGNED(CLQ_WIDTHS, CLQ_SIGNED_DIFFERENCES)
CLQ_UNSIGNED(CLQ_WIDTHS, CLQ_UNSIGNED_DIFFERENCES)
