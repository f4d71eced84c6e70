// Load and store a vector's elements one by one, in place of vload4 and vstore4.
// Probes: simulation.vector-load-store

// Before
kernel void scale(global float* data, float factor) {
  global float* four = data + 4 * get_global_id(0);
  vstore4(vload4(0, four) * factor, 0, four);
}

// After
kernel void scale(global float* data, float factor) {
  global float* four = data + 4 * get_global_id(0);
  const float4 scaled = (float4)(four[0], four[1], four[2], four[3]) * factor;
  four[0] = scaled.x;
  four[1] = scaled.y;
  four[2] = scaled.z;
  four[3] = scaled.w;
}
