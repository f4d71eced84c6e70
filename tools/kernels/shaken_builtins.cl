// Stands before a user's source, whose inexact built-ins have been renamed from NAME to clq_NAME. Each result is then
// moved by up to the error that OpenCL allows it: with CLQ_SEED 0 all the way up, with 1 down, and otherwise at random.

#define CLQ_FUNCTION __attribute__((overloadable))

#define CLQ_SHAKE(real, bits, n, epsilon)                                                \
  CLQ_FUNCTION real##n clq_shake_by(real##n value, real##n scale, int ulps) {            \
    bits##n pattern = as_##bits##n(value);                                               \
    uint##n hash = convert_uint##n(pattern ^ (pattern >> 13)) * 0x9e3779b1u;             \
    hash = ((hash >> 15) ^ hash ^ (CLQ_SEED * 0x632be5abu)) * 0x85ebca6bu;               \
    real##n share = convert_##real##n(hash >> 22) / (real)512 - (real)1;                 \
    if (CLQ_SEED < 2) share = (real)(1 - 2 * CLQ_SEED);                                  \
    real##n moved = value + fabs(scale) * (share * ((real)ulps * epsilon));              \
    return isfinite(moved) ? moved : value;                                              \
  }                                                                                      \
  CLQ_FUNCTION real##n clq_shake(real##n value, int ulps) {                              \
    return clq_shake_by(value, value, ulps);                                             \
  }                                                                                      \
  CLQ_FUNCTION real##n clq_mad(real##n a, real##n b, real##n c) {                        \
    return clq_shake_by(mad(a, b, c), fabs(a * b) + fabs(c), 1);                         \
  }                                                                                      \
  CLQ_FUNCTION real##n clq_mix(real##n a, real##n b, real##n t) {                        \
    return clq_shake_by(mix(a, b, t), fabs(a) + fabs(b), 2);                             \
  }

// The error of these is a share of their terms, however small their sum is.
#define CLQ_DOT(real, n)                                        \
  CLQ_FUNCTION real clq_dot(real##n a, real##n b) {             \
    return clq_shake_by(dot(a, b), dot(fabs(a), fabs(b)), 4);   \
  }
#define CLQ_CROSS(real, n)                                                     \
  CLQ_FUNCTION real##n clq_cross(real##n a, real##n b) {                       \
    return clq_shake_by(cross(a, b), (real##n)(length(a) * length(b)), 3);     \
  }

#define CLQ_ALL_WIDTHS(real, bits, epsilon) \
  CLQ_SHAKE(real, bits, , epsilon)          \
  CLQ_SHAKE(real, bits, 2, epsilon)         \
  CLQ_SHAKE(real, bits, 3, epsilon)         \
  CLQ_SHAKE(real, bits, 4, epsilon)         \
  CLQ_SHAKE(real, bits, 8, epsilon)         \
  CLQ_SHAKE(real, bits, 16, epsilon)        \
  CLQ_DOT(real, )                           \
  CLQ_DOT(real, 2)                          \
  CLQ_DOT(real, 3)                          \
  CLQ_DOT(real, 4)                          \
  CLQ_CROSS(real, 3)                        \
  CLQ_CROSS(real, 4)

CLQ_ALL_WIDTHS(float, uint, FLT_EPSILON)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
CLQ_ALL_WIDTHS(double, ulong, DBL_EPSILON)
#endif
