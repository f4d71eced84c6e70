// Make a helper that takes an image and a sampler a macro.
// Probes: images.arguments-through-helper

// Before
float4 top_pixel(read_only image2d_t image, sampler_t sampler, int x) {
  return read_imagef(image, sampler, (int2)(x, 0));
}

kernel void top_row(global float4* out, read_only image2d_t image, sampler_t sampler) {
  out[get_global_id(0)] = top_pixel(image, sampler, (int)get_global_id(0));
}

// After
#define TOP_PIXEL(image, sampler, x) read_imagef(image, sampler, (int2)((x), 0))

kernel void top_row(global float4* out, read_only image2d_t image, sampler_t sampler) {
  out[get_global_id(0)] = TOP_PIXEL(image, sampler, (int)get_global_id(0));
}
