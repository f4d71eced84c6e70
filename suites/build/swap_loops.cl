// Counts the group with compare-and-swap loops, as generated code does for operations that have no atomic.
__attribute__((reqd_work_group_size(10, 1, 1))) kernel void k(global volatile int* data, int n) {
  local volatile int count;
  const size_t me = get_global_id(0);
  if (get_local_id(0) == 0) count = -1;
  barrier(CLK_LOCAL_MEM_FENCE);
  int seen;
  do seen = atomic_or(&count, 0);
  while (atomic_cmpxchg(&count, seen, n) != seen);
  barrier(CLK_LOCAL_MEM_FENCE);
  do seen = atomic_or(&count, 0);
  while (atomic_cmpxchg(&count, seen, seen + 1) != seen);
  barrier(CLK_LOCAL_MEM_FENCE);
  do seen = data[me];
  while (atomic_cmpxchg(data + me, seen, count) != seen);
}
