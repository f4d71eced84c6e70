// Declare the sampler __constant at program scope, instead of passing it as an argument.
// Probes: images.sampler-argument

// Before
kernel void gather(global float4* out, global const int2* places, read_only image2d_t image, sampler_t edge) {
  out[get_global_id(0)] = read_imagef(image, edge, places[get_global_id(0)]);
}

// After
// These flags take the place of the host's call of clCreateSampler.
__constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void gather(global float4* out, global const int2* places, read_only image2d_t image) {
  out[get_global_id(0)] = read_imagef(image, edge, places[get_global_id(0)]);
}
