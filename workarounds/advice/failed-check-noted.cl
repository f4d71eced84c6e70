// Note a failed check in global memory and go on, instead of returning.
// Probes: build.bounds-checks-among-barriers

// Before
kernel void reverse(global int* data, global int* failed, local int* tile, uint count) {
  const size_t i = get_local_id(0);
  tile[i] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i >= count) return;  // A bounds check that a correct launch never fails.
  data[i] = tile[count - 1 - i];
  barrier(CLK_GLOBAL_MEM_FENCE);
}

// After
kernel void reverse(global int* data, global int* failed, local int* tile, uint count) {
  const size_t i = get_local_id(0);
  tile[i] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i >= count) {
    failed[i] = 1;
  } else {
    data[i] = tile[count - 1 - i];
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
}
