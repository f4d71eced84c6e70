// U and S are an unsigned type and its signed twin. PREFIX, or C11, chooses the family of functions.
#if defined(C11)
#define JOIN(a, b) a##b
#define ATOMIC_TYPE(T) JOIN(atomic_, T)
#define CELL(T, n) ((volatile SPACE ATOMIC_TYPE(T)*)cells + n)
#define APPLY(op, cell, v) atomic_fetch_##op##_explicit(cell, v, memory_order_relaxed, memory_scope_work_group)
#define INCREMENT(cell) APPLY(add, cell, (U)1)
#define DECREMENT(cell) APPLY(sub, cell, (U)1)
#define EXCHANGE(cell, v) atomic_exchange_explicit(cell, v, memory_order_relaxed, memory_scope_work_group)
#define CLAIM(cell, old, v)                                                                      \
  atomic_compare_exchange_strong_explicit(cell, &old, v, memory_order_relaxed, memory_order_relaxed, \
                                          memory_scope_work_group)
#else
#define JOIN(a, b) a##b
#define NAMED(prefix, suffix) JOIN(prefix, suffix)
#define CELL(T, n) ((volatile SPACE T*)cells + n)
#define APPLY(op, cell, v) NAMED(PREFIX, _##op)(cell, v)
#define INCREMENT(cell) NAMED(PREFIX, _inc)(cell)
#define DECREMENT(cell) NAMED(PREFIX, _dec)(cell)
#define EXCHANGE(cell, v) NAMED(PREFIX, _xchg)(cell, v)
#define CLAIM(cell, old, v) old = NAMED(PREFIX, _cmpxchg)(cell, old, v)
#endif

// A device may have another instruction for a call whose result is dropped, so an operation has two cells.
#define OPERATIONS 13
#define CELLS (2 * OPERATIONS)
#define TWICE(n, call)                   \
  cell = n;                              \
  seen[OPERATIONS * i + n] = call;       \
  cell = OPERATIONS + n;                 \
  call

kernel void k(global U* results, global const U* operands, global U* seen, U initial) {
  const size_t i = get_global_id(0);
#ifdef IN_LOCAL
  local U cells[CELLS];
  for (size_t n = i; n < CELLS; n += get_local_size(0)) cells[n] = results[n];
  barrier(CLK_LOCAL_MEM_FENCE);
#else
  global U* cells = results;
#endif

  const U v = operands[i];
  const U bit = (U)1 << (v % (4 * sizeof(U)) * 2);
  int cell;
  TWICE(0, APPLY(add, CELL(U, cell), v));
  TWICE(1, APPLY(sub, CELL(U, cell), v));
  TWICE(2, INCREMENT(CELL(U, cell)));
  TWICE(3, DECREMENT(CELL(U, cell)));
  TWICE(4, APPLY(min, CELL(U, cell), v));
  TWICE(5, APPLY(max, CELL(U, cell), v));
  TWICE(6, APPLY(min, CELL(S, cell), (S)v));
  TWICE(7, APPLY(max, CELL(S, cell), (S)v));
  TWICE(8, APPLY(and, CELL(U, cell), ~bit));
  TWICE(9, APPLY(or, CELL(U, cell), bit));
  TWICE(10, APPLY(xor, CELL(U, cell), v));
  seen[OPERATIONS * i + 11] = EXCHANGE(CELL(U, 11), v);
  U old = initial;
  CLAIM(CELL(U, 12), old, v);
  seen[OPERATIONS * i + 12] = old;

#ifdef IN_LOCAL
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t n = i; n < CELLS; n += get_local_size(0)) results[n] = cells[n];
#endif
}
