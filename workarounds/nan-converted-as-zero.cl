// Replace a NaN with zero before a saturating conversion.
// Probes: simulation.real-to-integer-saturation
// Replaces: convert_{,u}{char,short,int,long}{,2,3,4,8,16}_sat{,_rte,_rtz,_rtp,_rtn}
// Operand: clq_without_nan
#include "common/overloads.cl"

#define CLQ_REAL_WITHOUT_NAN(T, n) \
  CLQ_FUNCTION T##n clq_without_nan(T##n x) { return isnan(x) ? (T##n)0 : x; }

#define CLQ_INTEGER_WITHOUT_NAN(T, n) \
  CLQ_FUNCTION T##n clq_without_nan(T##n x) { return x; }

CLQ_REALS(CLQ_WIDTHS, CLQ_REAL_WITHOUT_NAN)
CLQ_SIGNED(CLQ_WIDTHS, CLQ_INTEGER_WITHOUT_NAN)
CLQ_UNSIGNED(CLQ_WIDTHS, CLQ_INTEGER_WITHOUT_NAN)
