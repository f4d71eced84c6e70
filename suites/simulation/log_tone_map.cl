kernel void k(global float* mapped, int width, int height, global const ushort* levels) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  mapped[y * width + x] = log(levels[y * width + x] + 1.0f) * 45.986f;
}
