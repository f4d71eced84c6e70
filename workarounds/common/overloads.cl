#ifndef CLQ_FUNCTION
#if __OPENCL_C_VERSION__ >= 120
#define CLQ_FUNCTION static inline __attribute__((overloadable, always_inline, unused))
#else
#define CLQ_FUNCTION inline __attribute__((overloadable, always_inline))
#endif

// Each gives DEFINE a type's name, and what follows that in the names of its vectors.
#define CLQ_VECTORS(DEFINE, T) DEFINE(T, 2) DEFINE(T, 3) DEFINE(T, 4) DEFINE(T, 8) DEFINE(T, 16)
#define CLQ_WIDTHS(DEFINE, T) DEFINE(T, ) CLQ_VECTORS(DEFINE, T)

#if !defined(__EMBEDDED_PROFILE__) || defined(cles_khr_int64)
#define CLQ_WITH_LONG(code) code
#else
#define CLQ_WITH_LONG(code)
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLQ_WITH_DOUBLE(code) code
#else
#define CLQ_WITH_DOUBLE(code)
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLQ_WITH_HALF(code) code
#else
#define CLQ_WITH_HALF(code)
#endif

#define CLQ_SIGNED(EACH, DEFINE) \
  EACH(DEFINE, char) EACH(DEFINE, short) EACH(DEFINE, int) CLQ_WITH_LONG(EACH(DEFINE, long))
#define CLQ_UNSIGNED(EACH, DEFINE) \
  EACH(DEFINE, uchar) EACH(DEFINE, ushort) EACH(DEFINE, uint) CLQ_WITH_LONG(EACH(DEFINE, ulong))
#define CLQ_REALS(EACH, DEFINE) \
  EACH(DEFINE, float) CLQ_WITH_DOUBLE(EACH(DEFINE, double)) CLQ_WITH_HALF(EACH(DEFINE, half))
#endif
