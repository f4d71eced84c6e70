// Each item records what the work-item functions answer for three axes, from FIRST_AXIS on. That is a number, or the
// argument `chosen`, which the compiler cannot see through.
#ifdef GUARDED
#define ASK(function, axis, otherwise) ((axis) < get_work_dim() ? function(axis) : otherwise)
#else
#define ASK(function, axis, otherwise) function(axis)
#endif

#if __OPENCL_VERSION__ < 110
#undef get_global_offset
#define get_global_offset(axis) 0
#endif

#define RECORD(axis)                       \
  *out++ = ASK(get_global_id, axis, 0);    \
  *out++ = ASK(get_global_size, axis, 1);  \
  *out++ = ASK(get_local_id, axis, 0);     \
  *out++ = ASK(get_local_size, axis, 1);   \
  *out++ = ASK(get_group_id, axis, 0);     \
  *out++ = ASK(get_num_groups, axis, 1);   \
  *out++ = ASK(get_global_offset, axis, 0);

kernel void k(global uint* out, uint4 size, uint4 offset, uint chosen) {
  uint x = get_global_id(0) - offset.x, y = get_global_id(1) - offset.y, z = get_global_id(2) - offset.z;
  if (x >= size.x || y >= size.y || z >= size.z) return;
  out += 22 * ((z * size.y + y) * size.x + x);
  *out++ = get_work_dim();
  RECORD(FIRST_AXIS)
  RECORD(FIRST_AXIS + 1)
  RECORD(FIRST_AXIS + 2)
}
