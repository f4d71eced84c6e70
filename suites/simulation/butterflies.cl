#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define BUTTERFLY                            \
  {                                          \
    const double sum = fma(twiddle, b, a);   \
    b = fma(-twiddle, b, a);                 \
    a = sum;                                 \
  }

kernel void k(global double* values) {
  const size_t i = get_global_id(0);
  const double twiddle = values[128 + i];
  double a = values[i], b = values[64 + i];
  BUTTERFLY
#ifdef WITH_BARRIER
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  BUTTERFLY
  values[i] = a;
  values[64 + i] = b;
}
