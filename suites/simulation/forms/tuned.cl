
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

// A CPU stops fetching ahead at the end of each page, and the step is too long for its window of instructions to reach
// into the next. PoCL's `prefetch` does not help with that, so a compiler for a CPU is asked in its own words.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define FETCH(address, to_write) __builtin_prefetch((const void*)(size_t)(address), to_write)
#else
#define FETCH(address, to_write)
#endif
#define FIELD (NY * COLUMNS)

// Asks for the lines that will be read and written 2 KB after these.
void fetch_ahead(global const value* now, int read_at, global value* next, int write_at) {
  const int lead = 512 / LANES;
  if (read_at + lead >= FIELD) return;
  for (int field = 0; field <= FIELD; field += FIELD) {
    FETCH(now + field + read_at + lead, 0);
    FETCH(next + field + write_at + lead, 1);
  }
}

value five_point(global const value* restrict field, value centre, int x, int y) {
  global const real* row = (global const real*)(field + y * COLUMNS);
  const value north = field[(y == 0 ? NY - 1 : y - 1) * COLUMNS + x];
  const value south = field[(y == NY - 1 ? 0 : y + 1) * COLUMNS + x];
  const real before = row[(x == 0 ? NX : x * LANES) - 1], after = row[x == COLUMNS - 1 ? 0 : (x + 1) * LANES];
  return north + WEST(before, centre) - 4.0f * centre + EAST(centre, after) + south;
}

kernel void k(global const value* restrict now, global value* restrict next, CONSTANTS) {
  const int x = get_global_id(0), y = get_global_id(1), at = y * COLUMNS + x;
  fetch_ahead(now, at + COLUMNS, next, at);
  value u[2] = {now[at], now[FIELD + at]};
  const value laplacian[2] = {five_point(now, u[0], x, y), five_point(now + FIELD, u[1], x, y)};
  advance(u, laplacian, parameters);
  next[at] = u[0];
  next[FIELD + at] = u[1];
}
