// Split the loop into the turns that all work-items take, which hold the barrier, and the rest.
// Probes: build.guarded-barrier-in-uneven-loop

// Before
kernel void sum_up(global int* sums, global const int* terms, int shared_turns) {
  const int turns = shared_turns + (int)get_local_id(0);
  int sum = 0;
  for (int i = 0; i < turns; ++i) {
    sum += terms[i];
    if (i < shared_turns) barrier(CLK_LOCAL_MEM_FENCE);
  }
  sums[get_global_id(0)] = sum;
}

// After
kernel void sum_up(global int* sums, global const int* terms, int shared_turns) {
  const int turns = shared_turns + (int)get_local_id(0);
  int sum = 0;
  int i = 0;
  for (; i < shared_turns; ++i) {
    sum += terms[i];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (; i < turns; ++i) sum += terms[i];
  sums[get_global_id(0)] = sum;
}
