// One group of 32 copies `source` twice: by block reads and plain stores, and by plain loads and block writes. It
// marks the elements that it has copied.
#define ELEMENTS (16 * 32)

typedef union {
  VECTOR whole;
  T lanes[LANES];
} Block;

kernel void k(global uchar* covered, global const T* source, global T* by_read, global T* by_write) {
#ifdef IN_LOCAL
  local T from[ELEMENTS] __attribute__((aligned(16)));
  local T to[ELEMENTS] __attribute__((aligned(16)));
  for (size_t n = get_local_id(0); n < ELEMENTS; n += get_local_size(0)) {
    from[n] = source[n];
    to[n] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#else
  global const T* from = source;
  global T* to = by_write;
#endif

  // A block is undefined for a short sub-group, and starts at a multiple of 16 bytes.
  const uint size = get_max_sub_group_size();
  if (get_sub_group_size() == size) {
    const uint start = 16 * size * get_sub_group_id();
    Block read, written;
    read.whole = READ(from + start);
    for (uint lane = 0; lane < LANES; ++lane) {
      const uint at = start + lane * size + get_sub_group_local_id();
      covered[at] = 1;
      by_read[at] = read.lanes[lane];
      written.lanes[lane] = source[at];
    }
    WRITE(to + start, written.whole);
  }

#ifdef IN_LOCAL
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t n = get_local_id(0); n < ELEMENTS; n += get_local_size(0)) by_write[n] = to[n];
#endif
}
