// Keep the pixels in a buffer, and interpolate them in the kernel.
// Probes: images.linear-filter-precision

// Before
constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void sample(global float4* out, global const float2* places, read_only image2d_t image) {
  out[get_global_id(0)] = read_imagef(image, linear, places[get_global_id(0)]);
}

// After
float4 pixel(global const float4* pixels, int2 size, int x, int y) {
  return pixels[clamp(y, 0, size.y - 1) * size.x + clamp(x, 0, size.x - 1)];
}

// A sampler's weights may have as few as 8 bits. These have all the bits of a float.
kernel void sample(global float4* out, global const float2* places, global const float4* pixels, int2 size) {
  const float2 place = places[get_global_id(0)] - 0.5f;  // A pixel's centre is half a pixel from its corner.
  const float2 weight = place - floor(place);
  const int x = (int)floor(place.x);
  const int y = (int)floor(place.y);
  const float4 above = mix(pixel(pixels, size, x, y), pixel(pixels, size, x + 1, y), weight.x);
  const float4 below = mix(pixel(pixels, size, x, y + 1), pixel(pixels, size, x + 1, y + 1), weight.x);
  out[get_global_id(0)] = mix(above, below, weight.y);
}
