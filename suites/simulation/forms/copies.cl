
// What the tuned step is measured against: kernels that move the same bytes and compute nothing. One walks the two
// fields side by side and fetches ahead, as the step does, and the other walks the buffer end to end.
kernel void copy_fields(global const value* restrict now, global value* restrict next, CONSTANTS) {
  const int at = get_global_id(1) * COLUMNS + get_global_id(0);
  fetch_ahead(now, at, next, at);
  const value a = now[at], b = now[FIELD + at];
  next[at] = a;
  next[FIELD + at] = b;
}

kernel void copy_flat(global const value* restrict now, global value* restrict next, CONSTANTS) {
  const int at = get_global_id(1) * COLUMNS + get_global_id(0);
  next[at] = now[at];
}
