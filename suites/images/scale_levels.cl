__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// A tone map without its logarithm, on levels from 0 to 255.
kernel void k(__read_only image2d_t source, __write_only image2d_t target) {
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  if (place.x >= get_image_width(target) || place.y >= get_image_height(target)) return;
  const float4 levels = convert_float4(read_imageui(source, nearest, place));
  write_imageui(target, place, convert_uint4(levels * 45.986f));
}
