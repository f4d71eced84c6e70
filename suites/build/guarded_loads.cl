// Each kernel adds up the table's entries at the two places that a work-item's list starts with. The rest of the list
// is a mark, far beyond the table, and only the kernel's own guard keeps that from being used as an index.
#ifdef CLAMPED
#define ENTRY(i) table[min(list[i], last)]
#else
#define ENTRY(i) table[list[i]]
#endif

#define IS_PLACE(i) (list[i] < size)
#define SUM sums[get_global_id(0)]

// `count` is 2, and `last` is size - 1. LIST is the work-item's list among `lists`.
#define KERNEL(name) \
  kernel void name(global uint* sums, global const uint* lists, global const uint* table, uint size, uint last, uint count)

KERNEL(in_branch) {
  global const uint* list = LIST;
  SUM = ENTRY(0) + ENTRY(1);
  if (IS_PLACE(count)) SUM += ENTRY(count);
}

KERNEL(in_conditional) {
  global const uint* list = LIST;
  SUM = ENTRY(0) + (IS_PLACE(count) ? ENTRY(count) : ENTRY(1));
}

KERNEL(after_and) {
  global const uint* list = LIST;
  SUM = ENTRY(0) + ENTRY(1) + (IS_PLACE(count) && ENTRY(count) > 0);
}

KERNEL(after_return) {
  global const uint* list = LIST;
  SUM = ENTRY(0) + ENTRY(1);
  if (!IS_PLACE(count)) return;
  SUM += ENTRY(count);
}

KERNEL(in_counted_loop) {
  global const uint* list = LIST;
  for (uint i = 0; i < count; ++i) SUM += ENTRY(i);
}

KERNEL(after_break) {
  global const uint* list = LIST;
  for (uint i = 0; i <= count; ++i) {
    if (!IS_PLACE(i)) break;
    SUM += ENTRY(i);
  }
}

KERNEL(after_continue) {
  global const uint* list = LIST;
  for (uint i = 0; i <= count; ++i) {
    if (!IS_PLACE(i)) continue;
    SUM += ENTRY(i);
  }
}
