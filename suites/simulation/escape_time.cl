#pragma OPENCL FP_CONTRACT OFF

// Counts the squarings until a point escapes. For the Mandelbrot set the constant is the point itself.
kernel void k(global float* counts, int width, int height, float2 corner, float pitch, float2 julia, int limit) {
  const int column = get_global_id(0), row = get_global_id(1);
  if (column >= width || row >= height) return;
  float2 z = corner + pitch * (float2)((float)column, (float)row);
  const float2 c = JULIA ? julia : z;
  int count = 0;
  while (count < limit && z.x * z.x + z.y * z.y <= 4.0f) {
    z = (float2)(z.x * z.x - z.y * z.y, (z.x + z.x) * z.y) + c;
    ++count;
  }
  counts[row * width + column] = count;
}
