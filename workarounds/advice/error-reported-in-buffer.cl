// Report an error through a buffer and go on, instead of spinning.
// Probes: build.store-beside-endless-loop

// Before
kernel void take_roots(global float* data) {
  const size_t i = get_global_id(0);
  if (data[i] != 0) {
    if (data[i] < 0) {
      for (;;) {}
    }
    data[i] = sqrt(data[i]);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
}

// After
// The host clears `errors` before the launch, and looks at it afterwards.
kernel void take_roots(global float* data, global int* errors) {
  const size_t i = get_global_id(0);
  if (data[i] != 0) {
    if (data[i] < 0) errors[i] = 1;
    data[i] = sqrt(data[i]);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
}
