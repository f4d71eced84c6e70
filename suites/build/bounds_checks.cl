// Bounds checks that always hold, among barriers. All eight work-items of a group reach every barrier, but the compiler
// cannot know that. `active` and `length` are 3 and `size` is 8, so some checks would fail for the items that skip them.
#define CHECK(holds) \
  if (!(holds)) OUT_OF_BOUNDS

#define KERNEL(name) kernel void name(global int* data, uint active, uint length, uint size)

#define LOAD_ROW                                              \
  local int row[8];                                           \
  const size_t item = get_local_id(0), id = get_global_id(0); \
  row[item] = data[id];                                       \
  barrier(CLK_LOCAL_MEM_FENCE)

KERNEL(in_branch) {
  LOAD_ROW;
  if (item < active) {
    CHECK(item < length);
    if (row[item] >= 0) row[item] += 100;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  data[id] = row[7 - item];
}

KERNEL(in_both_branches) {
  LOAD_ROW;
  if (item < active) {
    CHECK(item < length);
    row[item] += 100;
  } else {
    CHECK(item - length < size);
    row[item] += 200;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  data[id] = row[7 - item];
}

KERNEL(in_uneven_loop) {
  LOAD_ROW;
  int sum = 0;
  for (size_t i = 0; i < active + item; ++i) {
    CHECK(i % 8 < size);
    sum += row[i % 8] % 8;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  data[id] = sum;
}

KERNEL(in_tree) {
  LOAD_ROW;
  for (size_t step = size / 2; step > 0; step /= 2) {
    if (item < step) {
      CHECK(item + step < size);
      row[item] += row[item + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  data[id] = row[0];
}

KERNEL(before_barrier) {
  LOAD_ROW;
  CHECK(7 - item < size);
  data[id] = row[7 - item];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  CHECK(item < size);
  row[item] = data[id] + 100;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[id] = row[item ^ 1];
}
