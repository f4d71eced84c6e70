// For a range of 4x6x8 items.
kernel void k(global uint* out) {
  size_t x = get_global_id(0) - get_global_offset(0);
  size_t y = get_global_id(1) - get_global_offset(1);
  size_t z = get_global_id(2) - get_global_offset(2);
  size_t item = (z * 6 + y) * 4 + x;
#ifdef BY_HAND
  out[2 * item] = (z * get_global_size(1) + y) * get_global_size(0) + x;
  out[2 * item + 1] = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
#else
  out[2 * item] = get_global_linear_id();
  out[2 * item + 1] = get_local_linear_id();
#endif
}
