#pragma OPENCL FP_CONTRACT OFF

float2 eighth_power(float2 z) {
  for (int squarings = 0; squarings < 3; ++squarings) z = (float2)(z.x * z.x - z.y * z.y, (z.x + z.x) * z.y);
  return z;
}

float norm_of(float4 p) { return sqrt(p.x * p.x + p.y * p.y + p.z * p.z); }

// Raising a point to the eighth power multiplies both of its spherical angles by eight, as it does a complex number's.
float distance_to_bulb(float4 c) {
  float4 p = c;
  float slope = 1.0f, r = norm_of(p);
  for (int i = 0; i < 5; ++i) {
    if (r > 2.0f) break;
    const float cube = r * r * r, rho = sqrt(p.x * p.x + p.y * p.y) + 1e-6f;
    slope = cube * cube * r * slope * 8.0f + 1.0f;
    const float2 around = eighth_power(p.xy / rho), down = eighth_power((float2)(p.z, rho));
    p = (float4)(down.y * around, down.x, 0.0f) + c;
    r = norm_of(p);
  }
  return log(r + 1e-6f) * r * 0.5f / slope;
}

// Marches a ray from (2, 2, 2) for each pixel. One that hits gives the light that reaches the surface, how open the
// surface is, and its nearness.
kernel void k(global float* picture, int width, int height) {
  const int column = get_global_id(0), row = get_global_id(1);
  if (column >= width || row >= height) return;
  const float4 camera = (float4)(2.0f, 2.0f, 2.0f, 0.0f), ahead = (float4)(-0.57735f, -0.57735f, -0.57735f, 0.0f);
  const float4 right = (float4)(-0.70711f, 0.70711f, 0.0f, 0.0f), up = (float4)(-0.40825f, -0.40825f, 0.8165f, 0.0f);
  const float u = (float)(2 * column + 1 - width) / height * 0.36f, v = (float)(height - 1 - 2 * row) / height * 0.36f;
  const float4 ray = (u * right + v * up + ahead) / sqrt(u * u + v * v + 1.0f);

  const float horizon = 4.7f;
  float t = 2.2f;
  for (int i = 0; i < 64; ++i) {
    const float gap = distance_to_bulb(ray * t + camera);
    t += gap;
    if (gap < 0.002f || t > horizon) break;
  }

  float4 colour = 0.0f;
  if (t <= horizon) {
    const float4 hit = ray * t + camera;
    colour.x = distance_to_bulb(hit + (float4)(0.012f, 0.0f, 0.016f, 0.0f)) * 50.0f;
    colour.y = distance_to_bulb(hit * 1.05f) * 20.0f;
    colour.z = (horizon - t) * 0.4f;
    colour = clamp(colour, 0.0f, 1.0f);
  }
  global float* pixel = picture + 3 * (row * width + column);
  pixel[0] = colour.x;
  pixel[1] = colour.y;
  pixel[2] = colour.z;
}
