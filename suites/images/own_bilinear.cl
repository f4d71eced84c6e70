float4 pixel_at(global const float4* pixels, int2 size, int x, int y) {
  return pixels[min(max(y, 0), size.y - 1) * size.x + min(max(x, 0), size.x - 1)];
}

// Replaces each point with the colour there, as a linear sampler that clamps to the edge would.
kernel void k(global float4* points, global const float4* pixels, int2 size) {
  const int i = get_global_id(0);
  const float2 from_centres = points[i].xy - 0.5f;
  const float2 weight = from_centres - floor(from_centres);
  const int2 low = convert_int2(floor(from_centres));
  const float4 above = mix(pixel_at(pixels, size, low.x, low.y), pixel_at(pixels, size, low.x + 1, low.y), weight.x);
  const float4 below =
      mix(pixel_at(pixels, size, low.x, low.y + 1), pixel_at(pixels, size, low.x + 1, low.y + 1), weight.x);
  points[i] = mix(above, below, weight.y);
}
