// Reverses each work-group's elements through local memory.
kernel void k(global int* values, local int* shared) {
  shared[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = shared[get_local_size(0) - 1 - get_local_id(0)];
}
