// Sample an image array with unnormalised coordinates, and round and clamp the layer first.
// Probes: images.array-layer-selection

// Before
constant sampler_t nearest = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void sample(global float4* out, read_only image2d_array_t image, global const float2* places, float layer) {
  const size_t i = get_global_id(0);
  out[i] = read_imagef(image, nearest, (float4)(places[i], layer, 0.0f));
}

// After
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void sample(global float4* out, read_only image2d_array_t image, global const float2* places, float layer) {
  const size_t i = get_global_id(0);
  const float2 in_pixels = places[i] * convert_float2(get_image_dim(image));
  const float whole_layer = clamp(rint(layer), 0.0f, get_image_array_size(image) - 1.0f);
  out[i] = read_imagef(image, nearest, (float4)(in_pixels, whole_layer, 0.0f));
}
