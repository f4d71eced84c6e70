// Each item counts its runs, and the first tells the size of its group.
kernel void k(global int* runs, global uint* group_items) {
  size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
  size_t item = row * get_global_size(0) + get_global_id(0);
  runs[item] += 1;
  if (item == 0) *group_items = get_local_size(0) * get_local_size(1) * get_local_size(2);
}
