// Keep the variables in one array, and choose an index instead of a pointer.
// Probes: build.store-seen-through-chosen-pointer

// Before
kernel void tally(global int* out) {
  const size_t id = get_global_id(0);
  int odd = 0, even = 0;
  int* mine = id % 2 ? &odd : &even;
  *mine += 1;
  even *= 10;
  out[id] = *mine;
}

// After
kernel void tally(global int* out) {
  const size_t id = get_global_id(0);
  int counts[2] = {0, 0};
  counts[id % 2] += 1;
  counts[0] *= 10;
  out[id] = counts[id % 2];
}
