// Set the sign of a zero from sinpi, cospi or tanpi with copysign.
// Probes: simulation.trigonometry-in-half-turns

// Before
kernel void turn(global float4* out, global const float* angles) {
  const float x = angles[get_global_id(0)];
  out[get_global_id(0)] = (float4)(sinpi(x), cospi(x), tanpi(x), 0.0f);
}

// After
// This mends the sign of a zero only. A result that is wrong in size stays so.
float zero_signed_as(float value, float like) {
  return value == 0 ? copysign(value, like) : value;
}

kernel void turn(global float4* out, global const float* angles) {
  const float x = angles[get_global_id(0)];
  const float sine = zero_signed_as(sinpi(x), x);
  const float cosine = zero_signed_as(cospi(x), fabs(x));
  const float tangent = zero_signed_as(tanpi(x), x * cospi(x));
  out[get_global_id(0)] = (float4)(sine, cosine, tangent, 0.0f);
}
