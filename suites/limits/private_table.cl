// The table is indexed at run time and outlives a barrier, so every item of a group needs its own at once.
kernel void k(global int* values) {
  int table[1024];
  int seed = values[get_global_id(0)];
  for (int i = 0; i < 1024; ++i) table[i] = seed + i;
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = table[(seed * 7) & 1023];
}
