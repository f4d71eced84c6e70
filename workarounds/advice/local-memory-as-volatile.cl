// Reach the local memory of a scan through pointers to volatile.
// Probes: build.scans

// Before
kernel void running_sums(global uint* data, local uint* cells) {
  const size_t item = get_local_id(0);
  cells[item] = data[get_global_id(0)];
  for (size_t step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint earlier = item >= step ? cells[item - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[item] += earlier;
  }
  data[get_global_id(0)] = cells[item];
}

// After
// With volatile, each load stays on its own side of a barrier. The barriers are still needed.
kernel void running_sums(global uint* data, local volatile uint* cells) {
  const size_t item = get_local_id(0);
  cells[item] = data[get_global_id(0)];
  for (size_t step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint earlier = item >= step ? cells[item - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[item] += earlier;
  }
  data[get_global_id(0)] = cells[item];
}
