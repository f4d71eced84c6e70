// Each work-item has four ints in each address space, and gives a helper a generic pointer to one of the three sets.
enum { GLOBAL, LOCAL, PRIVATE };

int load(int* p, int space) { return p[2]; }

int store(int* p, int space) {
  p[0] = p[1] + p[3];
  return 0;
}

int named_again(int* p, int space) {
  if (space == GLOBAL) return to_global(p) ? to_global(p)[1] : -1;
  if (space == LOCAL) return to_local(p) ? to_local(p)[1] : -1;
  return to_private(p) ? to_private(p)[1] : -1;
}

int space_of(int* p, int space) { return (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0); }

int fence_of(int* p, int space) { return get_fence(p) & ~(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE); }

int in_record(int* p, int space) {
  struct { char tag; int* pointers[3]; } record = {1, {p + 3, 0, p + 1}};
  int sum = 0;
  for (int n = 0; n < 3; ++n) {
    int* volatile held = record.pointers[n];
    if (held) sum += *held;
  }
  return sum;
}

int compared(int* p, int space) {
  int* volatile end = p + 4;
  int count = 0;
  for (int* at = p; at != end; ++at) ++count;
  return 10 * count + (int)(end - p) + (p == 0);
}

int as_vector(int* p, int space) {
  const int4 all = vload4(0, p);
  vstore2(all.wz, 0, p);
  return all.y;
}

int as_output(int* p, int space) { return (int)(8 * frexp(96.0f, p)); }

int as_atomic(int* p, int space) {
  if (space == PRIVATE) return (p[0] += 5) - 5;
  return atomic_fetch_add_explicit((atomic_int*)p, 5, memory_order_relaxed, memory_scope_work_group);
}

// It gives the helper's result, and what the first int of the chosen set then holds.
kernel void k(global int2* out, global const int* spaces, global int* in_global) {
  local int in_local[4 * 8];
  int in_private[4];
  const int i = get_local_id(0), space = spaces[i];
  for (int n = 0; n < 4; ++n) {
    in_global[4 * i + n] = 100 * GLOBAL + 10 * i + n;
    in_local[4 * i + n] = 100 * LOCAL + 10 * i + n;
    in_private[n] = 100 * PRIVATE + 10 * i + n;
  }
  int* p = in_private;
  if (space == GLOBAL) p = in_global + 4 * i;
  if (space == LOCAL) p = in_local + 4 * i;
  out[i].x = HELPER(p, space);
  out[i].y = space == GLOBAL ? in_global[4 * i] : space == LOCAL ? in_local[4 * i] : in_private[0];
}
