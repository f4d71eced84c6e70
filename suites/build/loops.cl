// Loops and guards in the shapes that code generators write.

// An optimiser replaces this with a formula, in integers of 33 bits.
kernel void arithmetic_series(global int* data, int n) {
  const int step = data[get_global_id(0)];
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += (int)get_global_id(0) + step * i;
  data[get_global_id(0)] = sum;
}

__attribute__((reqd_work_group_size(5, 1, 1))) kernel void conditional_bounds(global int* data, int n) {
  const int item = get_local_id(0), group = get_group_id(0);
  if (5 - 5 * group - item >= 0) {
    for (int i = group == 0 && item == 0 ? 0 : 2 * item + 10 * group - 1; i <= (group == 1 && item == 0 ? 9 : 2 * item); ++i) {
      data[i] = n + i;
    }
  }
}

__attribute__((reqd_work_group_size(16, 1, 1))) kernel void negated_id_guard(global int* data, int n) {
  const int item = get_local_id(0), slot = (n + 1) * get_group_id(0) + item;
  if (-1 * item + n >= 0) data[slot] = 100.5f + sqrt((float)(data[slot] * data[slot]));
}

typedef struct {
  uint size;
  uint keys[100];
} heap;

kernel void heap_walk(global int* data, int n) {
  local heap heaps[1][4];
  for (uint row = 0; row < 1; ++row) {
    local heap* own = &heaps[row][get_local_id(0)];
    own->size = n;
    for (int i = 0; i < n; ++i) own->keys[i] = data[get_global_id(0)] + i;
    for (uint parent = 0;;) {
      const uint child = 2 * parent + 1;
      if (child >= own->size) break;
      own->keys[parent] = own->keys[child];
      parent = child;
    }
    data[get_global_id(0)] = 100 * own->keys[0] + own->keys[1];
  }
}

// Neighbouring work-items leave the loops by different exits.
kernel void several_exits(global int* data, int n) {
  global int* own = data + get_global_id(0);
  const int id = *own;
  for (int outer = 0; outer < n; ++outer) {
    for (int inner = 0; inner < n; ++inner) {
      if (outer * n + inner < id) continue;
      switch (id % 3) {
        case 0: *own = -outer; return;
        case 1: *own = inner; goto done;
        default: *own += 10;
      }
      break;
    }
  }
done:
  *own += 1000;
}
