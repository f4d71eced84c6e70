// Take the sign of the gamma function from the argument.
// Probes: simulation.sign-of-gamma

// Before
kernel void signed_gamma(global float* x) {
  int sign;
  const float logarithm = lgamma_r(x[get_global_id(0)], &sign);
  x[get_global_id(0)] = sign * exp(logarithm);
}

// After
kernel void signed_gamma(global float* x) {
  const float own = x[get_global_id(0)];
  const float sign = 1 + 2 * fmod(fmin(floor(own), 0.0f), 2.0f);
  x[get_global_id(0)] = sign * exp(lgamma(own));
}
