// Keep the pixels in a buffer, and index it.
// Probes: images.sampled-read

// Before
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void darken(global float4* out, read_only image2d_t image, int width) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  out[y * width + x] = 0.5f * read_imagef(image, nearest, (int2)(x, y));
}

// After
// The host stores the pixels row by row, as four floats each.
kernel void darken(global float4* out, global const float4* pixels, int width) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  out[y * width + x] = 0.5f * pixels[y * width + x];
}
