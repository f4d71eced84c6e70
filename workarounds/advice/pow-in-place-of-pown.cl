// Call pow with the exponent as a floating-point number in place of pown.
// Probes: simulation.integer-powers

// Before
kernel void raise(global float* data, int exponent) {
  data[get_global_id(0)] = pown(data[get_global_id(0)], exponent);
}

// After
// A float holds every exponent up to 2^24 exactly. This is no remedy for rootn, as 1 / n would be rounded.
kernel void raise(global float* data, int exponent) {
  data[get_global_id(0)] = pow(data[get_global_id(0)], (float)exponent);
}
