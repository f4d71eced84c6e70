// Call the full math function where its half_ or native_ form falls short.
// Probes: simulation.reduced-accuracy-functions simulation.native-function-accuracy

// Before
kernel void wave(global float* out, global const float* squares) {
  const float square = squares[get_global_id(0)];
  out[get_global_id(0)] = half_sin(native_sqrt(square)) * native_recip(square);
}

// After
// To keep the fast forms where they are good enough, measure each at start-up, and choose between the two with -D.
kernel void wave(global float* out, global const float* squares) {
  const float square = squares[get_global_id(0)];
  out[get_global_id(0)] = sin(sqrt(square)) * (1 / square);
}
