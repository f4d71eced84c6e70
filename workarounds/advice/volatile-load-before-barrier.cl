// Load a value that has to outlive a barrier through a pointer to volatile.
// Probes: build.load-kept-across-barrier

// Before
kernel void reverse(global int* data, local int* cells) {
  const size_t item = get_local_id(0);
  cells[item] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  const int opposite = cells[get_local_size(0) - 1 - item];
  barrier(CLK_LOCAL_MEM_FENCE);
  cells[item] = opposite;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = cells[item];
}

// After
kernel void reverse(global int* data, local int* cells) {
  const size_t item = get_local_id(0);
  cells[item] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  // A volatile load cannot be repeated after the barrier, when the cell may have changed.
  const int opposite = *(local volatile int*)&cells[get_local_size(0) - 1 - item];
  barrier(CLK_LOCAL_MEM_FENCE);
  cells[item] = opposite;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = cells[item];
}
