// Barriers that every work-item of a group reaches together, in the places that make them hard to compile.
kernel void in_nested_conditions(global int* data, int n) {
  for (int outer = 0; outer < 2; ++outer) {
    for (int inner = 0; inner < 2; ++inner) {
      data[get_global_id(0)] += 100;
      if (n > 1) barrier(CLK_GLOBAL_MEM_FENCE);
      if (n > 0) barrier(CLK_GLOBAL_MEM_FENCE);
      data[get_global_id(0)] += 1000;
    }
  }
  if (n > 0) barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void around_guarded_sum(global int* data, int n) {
  const int me = get_global_id(0), x = me % 4, y = me / 4;
  int sum;
  if (n - 1 - y >= 0 && n - 1 - x >= 0) sum = 0;
  for (int pass = 0; pass < 3; ++pass) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (n - 1 - y >= 0 && n - 1 - x >= 0) {
      for (int tap = 0; tap < 7; ++tap) sum += 2;
    }
  }
  if (n - 1 - y >= 0 && n - 1 - x >= 0) data[me] = sum;
}

// Passes values round a ring until one of them, read from local memory, ends the loop.
kernel void before_break(global int* data, int n) {
  local int ring[8];
  const int item = get_local_id(0);
  int value = data[get_global_id(0)];
  for (;;) {
    ring[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ring[0] % 8 == n) break;
    value = ring[(item + 1) % 8];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  data[get_global_id(0)] = value;
}

int from_opposite(local int* row, int value) {
  row[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  return row[7 - get_local_id(0)];
}

// A whole group leaves before the barrier, which is in a helper, and half of the other leaves after it.
kernel void between_returns(global int* data, int n) {
  local int row[8];
  if (get_group_id(0) == n) return;
  const int opposite = from_opposite(row, data[get_global_id(0)]);
  if (get_local_id(0) % 2) return;
  data[get_global_id(0)] = opposite;
}
