// Test for the zero vector before calling normalize.
// Probes: simulation.normalize-zero-vector
// Replaces: normalize
#include "common/overloads.cl"

#define CLQ_NORMALIZE(T, n) \
  CLQ_FUNCTION T##n clq_normalize(T##n v) { return all(v == (T##n)0) ? v : normalize(v); }

// `all` looks at the top bit, which the comparison of two scalars does not set.
#define CLQ_GEOMETRIC_WIDTHS(DEFINE, T)                                   \
  CLQ_FUNCTION T clq_normalize(T v) { return v == 0 ? v : normalize(v); } \
  DEFINE(T, 2) DEFINE(T, 3) DEFINE(T, 4)

CLQ_REALS(CLQ_GEOMETRIC_WIDTHS, CLQ_NORMALIZE)
