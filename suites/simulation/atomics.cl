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

#define CELLS 13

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
  APPLY(add, CELL(U, 0), v);
  APPLY(sub, CELL(U, 1), v);
  seen[3 * i] = INCREMENT(CELL(U, 2));
  DECREMENT(CELL(U, 3));
  APPLY(min, CELL(U, 4), v);
  APPLY(max, CELL(U, 5), v);
  APPLY(min, CELL(S, 6), (S)v);
  APPLY(max, CELL(S, 7), (S)v);
  APPLY(and, CELL(U, 8), ~bit);
  APPLY(or, CELL(U, 9), bit);
  APPLY(xor, CELL(U, 10), v);
  seen[3 * i + 1] = EXCHANGE(CELL(U, 11), v);
  U old = initial;
  CLAIM(CELL(U, 12), old, v);
  seen[3 * i + 2] = old;

#ifdef IN_LOCAL
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t n = i; n < CELLS; n += get_local_size(0)) results[n] = cells[n];
#endif
}
