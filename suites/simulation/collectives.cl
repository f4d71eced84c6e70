#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// A team is the set of work-items that a collective function spans.
#ifdef SUB_GROUPS
#define TEAM (get_group_id(0) * get_num_sub_groups() + get_sub_group_id())
#define MEMBER get_sub_group_local_id()
#define MEMBERS get_sub_group_size()
#else
#define TEAM get_group_id(0)
#define MEMBER get_local_id(0)
#define MEMBERS get_local_size(0)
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

