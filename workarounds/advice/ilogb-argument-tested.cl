// Test the argument of ilogb for zero and NaN, not its result against FP_ILOGB0 and FP_ILOGBNAN.
// Probes: simulation.ilogb-of-special-values

// Before
kernel void exponents(global int* out, global const float* values) {
  const int exponent = ilogb(values[get_global_id(0)]);
  out[get_global_id(0)] = exponent == FP_ILOGB0 || exponent == FP_ILOGBNAN ? 0 : exponent;
}

// After
kernel void exponents(global int* out, global const float* values) {
  const float x = values[get_global_id(0)];
  out[get_global_id(0)] = x == 0 || isnan(x) ? 0 : ilogb(x);
}
