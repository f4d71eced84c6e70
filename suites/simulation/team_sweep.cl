// Follows collectives.cl.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#ifdef SUB_GROUPS
#define MOST_MEMBERS get_max_sub_group_size()
#else
#define MOST_MEMBERS MEMBERS
#endif

#define ARRAY_BYTES (8 * 80)  // As team_array_bytes in team_sweep.hpp.

// Each call has an array of x and one of results. Only the work-items for which `takes_part` holds make it.
#define CALL(n, T, takes_part, ...)                                          \
  if (takes_part) {                                                          \
    const T x = ((global const T*)(data + 2 * n * ARRAY_BYTES))[i];          \
    ((global T*)(data + (2 * n + 1) * ARRAY_BYTES))[i] = (T)(__VA_ARGS__);   \
  }

// The host appends a CALL for each case, and the closing brace.
kernel void k(global int4* places, global char* data) {
  const size_t i = get_global_id(0);
  const int in_branch = places[i].w;
  places[i].xyz = (int3)((int)TEAM, (int)MEMBER, (int)MOST_MEMBERS);
