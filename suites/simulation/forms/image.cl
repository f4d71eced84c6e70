
// Two species in the first two channels of a 2D image. The sampler does the clamping at the edges.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void k(read_only image2d_t now, write_only image2d_t next, CONSTANTS) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0.0f;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) sum += WEIGHT(dx, dy, 0) * read_imagef(now, nearest, at + (int2)(dx, dy));
  const float4 centre = read_imagef(now, nearest, at);
  value u[2] = {centre.x, centre.y};
  const value laplacian[2] = {sum.x * FACTOR, sum.y * FACTOR};
  advance(u, laplacian, parameters);
  write_imagef(next, at, (float4)(u[0], u[1], 0.0f, 0.0f));
}
