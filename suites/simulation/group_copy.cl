#define COUNT 100
#define EACH_ELEMENT for (int i = get_local_id(0); i < COUNT; i += get_local_size(0))

kernel void k(global T* values) {
  local T tile[COUNT];
  global T* mine = values + get_group_id(0) * COUNT * STRIDE;

#ifndef ASYNC
  EACH_ELEMENT tile[i] = mine[i * STRIDE];
#elif STRIDE == 1
  event_t copied = async_work_group_copy(tile, mine, COUNT, 0);
  wait_group_events(1, &copied);
#else
  event_t copied = async_work_group_strided_copy(tile, mine, COUNT, STRIDE, 0);
  wait_group_events(1, &copied);
#endif

  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  EACH_ELEMENT tile[i] += (LANE)(1 + i);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

#ifndef ASYNC
  EACH_ELEMENT mine[i * STRIDE] = tile[i];
#elif STRIDE == 1
  copied = async_work_group_copy(mine, tile, COUNT, 0);
  wait_group_events(1, &copied);
#else
  copied = async_work_group_strided_copy(mine, tile, COUNT, STRIDE, 0);
  wait_group_events(1, &copied);
#endif
}
