void assert_not_negative(local int* row) {
  for (int i = 0; i < 2; ++i) {
    if (row[i] < 0) {
      printf("row[%d] is negative\n", i);
      STOP;
    }
  }
}

kernel void k(global int* data, int n) {
  local int row[4];
  const size_t item = get_local_id(0);
  row[item] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item == 0) assert_not_negative(row);
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = row[3 - item];
}
