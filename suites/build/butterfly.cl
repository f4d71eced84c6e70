#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#ifdef ONE_PRODUCT
#define BUTTERFLY { const double a = upper, product = twiddle * lower; upper = a + product; lower = a - product; }
#else
#define BUTTERFLY { const double a = upper; upper = fma(twiddle, lower, a); lower = fma(-twiddle, lower, a); }
#endif

kernel void k(global double* data) {
  const size_t me = get_global_id(0);
  double upper = data[me], lower = data[64 + me], twiddle = data[128 + me];
  BUTTERFLY
  barrier(CLK_LOCAL_MEM_FENCE);
  BUTTERFLY
  data[me] = upper;
  data[64 + me] = lower;
}
