// Choose the sampler on the host, and pass it as an argument.
// Probes: images.sampler-chosen-by-branch

// Before
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void gather(global float4* out, global const int2* places, read_only image2d_t image, int extend) {
  const size_t i = get_global_id(0);
  if (extend) {
    out[i] = read_imagef(image, edge, places[i]);
  } else {
    out[i] = read_imagef(image, border, places[i]);
  }
}

// After
// The host makes `chosen` with clCreateSampler, from CL_ADDRESS_CLAMP_TO_EDGE or CL_ADDRESS_CLAMP.
kernel void gather(global float4* out, global const int2* places, read_only image2d_t image, sampler_t chosen) {
  const size_t i = get_global_id(0);
  out[i] = read_imagef(image, chosen, places[i]);
}
