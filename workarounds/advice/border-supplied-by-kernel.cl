// Test the coordinates in the kernel, and supply the border's colour there.
// Probes: images.border-colour

// Before
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void gather(global float4* out, global const int2* places, read_only image2d_t image) {
  out[get_global_id(0)] = read_imagef(image, nearest, places[get_global_id(0)]);
}

// After
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

// The host passes (0, 0, 0, 1) as `border` for R, RG, RGB and luminance images, and zeros for those with alpha.
kernel void gather(global float4* out, global const int2* places, read_only image2d_t image, float4 border) {
  const int2 place = places[get_global_id(0)];
  const int2 size = get_image_dim(image);
  const bool inside = place.x >= 0 && place.y >= 0 && place.x < size.x && place.y < size.y;
  out[get_global_id(0)] = inside ? read_imagef(image, nearest, place) : border;
}
