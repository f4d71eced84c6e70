
// A work-item takes four cells along x.
kernel void k(global const value* now, global value* next, CONSTANTS) {
  const int x = get_global_id(0) * 4, y = get_global_id(1), z = get_global_id(2);
  if (x >= NX || y >= NY) return;
  global const real* cells = (global const real*)now;
  value u[SPECIES], laplacian[SPECIES];
  for (int s = 0; s < SPECIES; ++s) {
    value sum = 0.0f;
    for (int dz = -REACH_Z; dz <= REACH_Z; ++dz) {
      for (int dy = -REACH_Y; dy <= REACH_Y; ++dy) {
        const int row = row_start(s, y + dy, z + dz);
        const value middle = now[(row + x) / 4];
        sum += WEIGHT(-1, dy, dz) * (value)(cells[row + inside(x - 1, NX)], middle.x, middle.yz);
        sum += WEIGHT(0, dy, dz) * middle;
        sum += WEIGHT(1, dy, dz) * (value)(middle.yz, middle.w, cells[row + inside(x + 4, NX)]);
      }
    }
    u[s] = now[(row_start(s, y, z) + x) / 4];
    laplacian[s] = sum * FACTOR;
  }
  advance(u, laplacian, parameters);
  for (int s = 0; s < SPECIES; ++s) next[(row_start(s, y, z) + x) / 4] = u[s];
}
