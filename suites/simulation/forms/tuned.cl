
// The five-point step on a wrapped 2D grid, shaped to run at the speed of memory. A work-item takes one aligned vector
// of each species, and makes its left and right neighbours from that vector and one more cell on each side. Nothing
// divides, and the launch has no spare work-items to test for. LANES is 4, or 16 for a CPU's whole cache line.
#define COLUMNS (NX / LANES)
#if LANES == 4
#define WEST(cell, v) (value)(cell, v.s0, v.s12)
#define EAST(v, cell) (value)(v.s12, v.s3, cell)
#else
#define WEST(cell, v) (value)(cell, v.s0, v.s12, v.s3456, v.s789abcde)
#define EAST(v, cell) (value)(v.s12345678, v.s9abc, v.sde, v.sf, cell)
#endif

value five_point(global const value* restrict field, value centre, int x, int y) {
  global const real* row = (global const real*)(field + y * COLUMNS);
  const value north = field[(y == 0 ? NY - 1 : y - 1) * COLUMNS + x];
  const value south = field[(y == NY - 1 ? 0 : y + 1) * COLUMNS + x];
  const real before = row[(x == 0 ? NX : x * LANES) - 1], after = row[x == COLUMNS - 1 ? 0 : (x + 1) * LANES];
  return north + WEST(before, centre) - 4.0f * centre + EAST(centre, after) + south;
}

kernel void k(global const value* restrict now, global value* restrict next, constant real* constants) {
  const int x = get_global_id(0), y = get_global_id(1), at = y * COLUMNS + x, field = NY * COLUMNS;
  value u[2] = {now[at], now[field + at]};
  const value laplacian[2] = {five_point(now, u[0], x, y), five_point(now + field, u[1], x, y)};
  advance(u, laplacian, PARAMETERS);
  next[at] = u[0];
  next[field + at] = u[1];
}
