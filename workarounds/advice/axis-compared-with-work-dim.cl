// Compare an axis with get_work_dim() before asking for its size or id.
// Probes: limits.work-item-axis-out-of-range

// Before
kernel void number_items(global uint* out, uint rank) {
  size_t index = 0;
  for (uint axis = 0; axis < rank; ++axis) index = index * get_global_size(axis) + get_global_id(axis);
  out[index] = index;
}

// After
kernel void number_items(global uint* out, uint rank) {
  size_t index = 0;
  for (uint axis = 0; axis < rank; ++axis) {
    const size_t size = axis < get_work_dim() ? get_global_size(axis) : 1;
    const size_t id = axis < get_work_dim() ? get_global_id(axis) : 0;
    index = index * size + id;
  }
  out[index] = index;
}
