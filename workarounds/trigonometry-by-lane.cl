// Call the scalar sin, cos and tan for each lane, and sin and cos apart in place of sincos.
// Probes: simulation.trigonometry-unlike-lanes simulation.sine-with-cosine
// Replaces: sin cos tan sincos
#include "common/overloads.cl"

#define CLQ_BY_LANE(f, T)                                                            \
  CLQ_FUNCTION T clq_##f(T x) { return f(x); }                                       \
  CLQ_FUNCTION T##2 clq_##f(T##2 x) { return (T##2)(f(x.s0), f(x.s1)); }             \
  CLQ_FUNCTION T##3 clq_##f(T##3 x) { return (T##3)(f(x.s0), f(x.s1), f(x.s2)); }    \
  CLQ_FUNCTION T##4 clq_##f(T##4 x) { return (T##4)(clq_##f(x.lo), clq_##f(x.hi)); } \
  CLQ_FUNCTION T##8 clq_##f(T##8 x) { return (T##8)(clq_##f(x.lo), clq_##f(x.hi)); } \
  CLQ_FUNCTION T##16 clq_##f(T##16 x) { return (T##16)(clq_##f(x.lo), clq_##f(x.hi)); }

CLQ_BY_LANE(sin, float)
CLQ_BY_LANE(cos, float)
CLQ_BY_LANE(tan, float)
CLQ_WITH_DOUBLE(CLQ_BY_LANE(sin, double) CLQ_BY_LANE(cos, double) CLQ_BY_LANE(tan, double))
CLQ_WITH_HALF(CLQ_BY_LANE(sin, half) CLQ_BY_LANE(cos, half) CLQ_BY_LANE(tan, half))

#define CLQ_SINCOS_INTO(space, T)                   \
  CLQ_FUNCTION T clq_sincos(T x, space T* cosine) { \
    *cosine = clq_cos(x);                           \
    return clq_sin(x);                              \
  }

#if __OPENCL_C_VERSION__ == 200 || (__OPENCL_C_VERSION__ >= 300 && defined(__opencl_c_generic_address_space))
#define CLQ_SINCOS(T, n) CLQ_SINCOS_INTO(, T##n)
#else
#define CLQ_SINCOS(T, n) CLQ_SINCOS_INTO(global, T##n) CLQ_SINCOS_INTO(local, T##n) CLQ_SINCOS_INTO(private, T##n)
#endif

CLQ_REALS(CLQ_WIDTHS, CLQ_SINCOS)
