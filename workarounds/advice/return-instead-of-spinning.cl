// Return from a helper that has found an error, instead of spinning in it.
// Probes: build.endless-loop-never-entered

// Before
void check(int value) {
  if (value < 0) {
    printf("%d is negative\n", value);
    for (;;) {}
  }
}

kernel void reverse(global int* data, local int* row) {
  const size_t item = get_local_id(0);
  row[item] = data[get_global_id(0)];
  if (item == 0) check(row[0]);
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = row[get_local_size(0) - 1 - item];
}

// After
void check(int value) {
  if (value < 0) {
    printf("%d is negative\n", value);
    return;  // An endless loop before a barrier can do harm even if no work-item enters it.
  }
}

kernel void reverse(global int* data, local int* row) {
  const size_t item = get_local_id(0);
  row[item] = data[get_global_id(0)];
  if (item == 0) check(row[0]);
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = row[get_local_size(0) - 1 - item];
}
