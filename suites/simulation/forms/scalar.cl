
kernel void k(global const real* now, global real* next, CONSTANTS) {
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x >= NX || y >= NY) return;
  value u[SPECIES], laplacian[SPECIES];
  for (int s = 0; s < SPECIES; ++s) {
    value sum = 0.0f;
    for (int dz = -REACH_Z; dz <= REACH_Z; ++dz)
      for (int dy = -REACH_Y; dy <= REACH_Y; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
          sum += WEIGHT(dx, dy, dz) * now[row_start(s, y + dy, z + dz) + inside(x + dx, NX)];
    u[s] = now[row_start(s, y, z) + x];
    laplacian[s] = sum * FACTOR;
  }
  advance(u, laplacian, parameters);
  for (int s = 0; s < SPECIES; ++s) next[row_start(s, y, z) + x] = u[s];
}
