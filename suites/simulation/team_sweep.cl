#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

// A team is the set of work-items that a collective function spans.
#ifdef SUB_GROUPS
#define TEAM (get_group_id(0) * get_num_sub_groups() + get_sub_group_id())
#define MEMBER get_sub_group_local_id()
#define MEMBERS get_sub_group_size()
#define MOST_MEMBERS get_max_sub_group_size()
#else
#define TEAM get_group_id(0)
#define MEMBER get_local_id(0)
#define MEMBERS get_local_size(0)
#define MOST_MEMBERS MEMBERS
#endif

// The sum over the members below `end`, with no collective function.
int sum_in_local_memory(local int2* shared, int x, int end) {
  shared[get_local_id(0)] = (int2)((int)(TEAM * 1024 + MEMBER), x);
  barrier(CLK_LOCAL_MEM_FENCE);
  int sum = 0;
  for (size_t n = 0; n < get_local_size(0); ++n) {
    const int member = shared[n].x - (int)TEAM * 1024;
    if (member >= 0 && member < end) sum += shared[n].y;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return sum;
}

#define ARRAY_BYTES (8 * 80)  // As team_array_bytes in team_sweep.hpp.

// Each call has an array of x and one of results. Only the work-items for which `takes_part` holds make it.
#define CALL(n, T, takes_part, ...)                                          \
  if (takes_part) {                                                          \
    const T x = ((global const T*)(data + 2 * n * ARRAY_BYTES))[i];          \
    ((global T*)(data + (2 * n + 1) * ARRAY_BYTES))[i] = (T)(__VA_ARGS__);   \
  }

// The host appends a CALL for each case, and the closing brace.
kernel void k(global int4* places, global char* data) {
  local int2 shared[40];  // For sum_in_local_memory.
  const size_t i = get_global_id(0);
  const int in_branch = places[i].w;
  places[i].xyz = (int3)((int)TEAM, (int)MEMBER, (int)MOST_MEMBERS);
