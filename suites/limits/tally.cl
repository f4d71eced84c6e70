kernel void k(global int* runs) {
  size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
  runs[row * get_global_size(0) + get_global_id(0)] += 1;
}
