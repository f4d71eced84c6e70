
// A group of at most 16 by 4 loads its cells and their halo into local memory. Work-items past the grid's edge help to
// load, and leave only after the barrier.
kernel void k(global const real* now, global real* next, CONSTANTS) {
  local real tile[SPECIES][1 + 2 * REACH_Z][4 + 2 * REACH_Y][16 + 2];
  const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  const int column = get_local_id(0), row = get_local_id(1), columns = get_local_size(0), rows = get_local_size(1);
  for (int s = 0; s < SPECIES; ++s)
    for (int dz = -REACH_Z; dz <= REACH_Z; ++dz)
      for (int j = row; j < rows + 2 * REACH_Y; j += rows)
        for (int i = column; i < columns + 2; i += columns)
          tile[s][dz + REACH_Z][j][i] =
              now[row_start(s, y - row + j - REACH_Y, z + dz) + inside(x - column + i - 1, NX)];
  barrier(CLK_LOCAL_MEM_FENCE);

  if (x >= NX || y >= NY) return;
  value u[SPECIES], laplacian[SPECIES];
  for (int s = 0; s < SPECIES; ++s) {
    value sum = 0.0f;
    for (int dz = -REACH_Z; dz <= REACH_Z; ++dz)
      for (int dy = -REACH_Y; dy <= REACH_Y; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
          sum += WEIGHT(dx, dy, dz) * tile[s][REACH_Z + dz][row + REACH_Y + dy][column + 1 + dx];
    u[s] = tile[s][REACH_Z][row + REACH_Y][column + 1];
    laplacian[s] = sum * FACTOR;
  }
  advance(u, laplacian, parameters);
  for (int s = 0; s < SPECIES; ++s) next[row_start(s, y, z) + x] = u[s];
}
