#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if __OPENCL_VERSION__ < 110 && defined(cl_khr_byte_addressable_store)
#pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable
#endif

// Both move elements n + 1 onwards of the input to elements n + 3 onwards of the slot at byte `at`.
#define WITHIN_GLOBAL(T, n, at) vstore##n(vload##n(1, (global const T*)in + 1), 1, (global T*)(out + at) + 3)

// A vector is stored at one offset and loaded at another, so that a wrong stride does not undo itself.
#define THROUGH_EACH_SPACE(T, n, at)                                   \
  local T shared_##at[3 * n + 1];                                      \
  T own_##at[3 * n + 1];                                               \
  vstore##n(vload##n(1, (constant T*)table + 1), 1, own_##at + n + 1); \
  vstore##n(vload##n(2, own_##at + 1), 1, shared_##at + n + 1);        \
  vstore##n(vload##n(2, shared_##at + 1), 1, (global T*)(out + at) + 3)

