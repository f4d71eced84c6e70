// Keep a kernel's name to 31 characters, with a hash in place of the rest.
// Probes: limits.long-kernel-names

// Before
kernel void elementwise_scale_float32_contiguous_rank1_in_place_with_scalar_factor_unrolled_by_1(
    global float* data, float factor) {
  data[get_global_id(0)] *= factor;
}

// After
// The generator keeps 22 characters, and adds an underscore and 8 hexadecimal digits of a hash of the whole name.
// The host shortens the name in the same way for clCreateKernel.
kernel void elementwise_scale_floa_5d1c83a7(global float* data, float factor) {
  data[get_global_id(0)] *= factor;
}
