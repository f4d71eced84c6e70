// Add a work-group's values up through local memory, in place of the work_group_ functions.
// Probes: simulation.work-group-reductions

// Before
kernel void sums(global int* totals, global int* offsets, global const int* values) {
  const size_t i = get_global_id(0);
  totals[i] = work_group_reduce_add(values[i]);
  offsets[i] = work_group_scan_exclusive_add(values[i]);
}

// After
int sum_below(local int* cells, int value, size_t end) {
  cells[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  int sum = 0;
  for (size_t item = 0; item < end; ++item) sum += cells[item];
  barrier(CLK_LOCAL_MEM_FENCE);  // The next call overwrites the cells.
  return sum;
}

// The host gives `cells` room for an int for each work-item of a group.
kernel void sums(global int* totals, global int* offsets, global const int* values, local int* cells) {
  const size_t i = get_global_id(0);
  totals[i] = sum_below(cells, values[i], get_local_size(0));
  offsets[i] = sum_below(cells, values[i], get_local_id(0));
}
