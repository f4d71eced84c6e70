// Leave the keyword inline out of a helper's definition.
// Probes: build.plain-inline-helper

// Before
inline float square(float x) {
  return x * x;
}

kernel void square_all(global float* data) {
  data[get_global_id(0)] = square(data[get_global_id(0)]);
}

// After
// In C99 a plain inline function has no external definition, so a call that is not inlined finds nothing to call.
float square(float x) {
  return x * x;
}

kernel void square_all(global float* data) {
  data[get_global_id(0)] = square(data[get_global_id(0)]);
}
