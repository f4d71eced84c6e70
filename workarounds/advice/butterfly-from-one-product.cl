// Compute a butterfly's product once, then add and subtract it, in place of two calls of fma.
// Probes: build.butterfly-across-barrier

// Before
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

double2 butterfly(double2 pair, double twiddle) {
  return (double2)(fma(twiddle, pair.y, pair.x), fma(-twiddle, pair.y, pair.x));
}

kernel void two_stages(global double2* pairs, global const double* twiddles) {
  const size_t i = get_global_id(0);
  const double twiddle = twiddles[i];
  const double2 pair = butterfly(pairs[i], twiddle);
  barrier(CLK_LOCAL_MEM_FENCE);
  pairs[i] = butterfly(pair, twiddle);
}

// After
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

double2 butterfly(double2 pair, double twiddle) {
  const double product = twiddle * pair.y;  // This is rounded, so the last bits may differ from those of fma.
  return (double2)(pair.x + product, pair.x - product);
}

kernel void two_stages(global double2* pairs, global const double* twiddles) {
  const size_t i = get_global_id(0);
  const double twiddle = twiddles[i];
  const double2 pair = butterfly(pairs[i], twiddle);
  barrier(CLK_LOCAL_MEM_FENCE);
  pairs[i] = butterfly(pair, twiddle);
}
