// The atomic functions of OpenCL C 2.0 in one order and scope. No work-item waits for another, so all of this ends.
#ifdef DEFAULTS
#define CALL(function, order, ...) function(__VA_ARGS__)
#define TRY_SWAP(kind, cell, old, new) atomic_compare_exchange_##kind(cell, old, new)
#else
#define CALL(function, order, ...) function##_explicit(__VA_ARGS__, order, SCOPE)
#define TRY_SWAP(kind, cell, old, new) atomic_compare_exchange_##kind##_explicit(cell, old, new, BOTH, ACQUIRE, SCOPE)
#endif

// Each work-item stores its number and takes a ticket. The one with the last ticket sees all the numbers.
kernel void last_adds_up(global int* out, global atomic_int* cells, global int* numbers) {
  numbers[get_global_id(0)] = get_global_id(0) + 1;
  if (CALL(atomic_fetch_add, BOTH, cells, 1) != get_global_size(0) - 1) return;
  for (size_t n = 0; n < get_global_size(0); ++n) *out += numbers[n];
}

// The same, ordered by fences around a relaxed ticket.
kernel void fenced(global int* out, global atomic_int* cells, global int* numbers) {
  numbers[get_global_id(0)] = get_global_id(0) + 1;
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, RELEASE, SCOPE);
  if (atomic_fetch_add_explicit(cells, 1, memory_order_relaxed, SCOPE) != get_global_size(0) - 1) return;
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, ACQUIRE, SCOPE);
  for (size_t n = 0; n < get_global_size(0); ++n) *out += numbers[n];
}

// Each work-item passes its number through a cell of its own.
kernel void stored_and_loaded(global int* out, global atomic_int* cells, global atomic_float* numbers) {
  const size_t i = get_global_id(0);
  atomic_init(numbers + i, 0.25f);
  CALL(atomic_store, RELEASE, numbers + i, CALL(atomic_load, ACQUIRE, numbers + i) + i);
  const float stored = CALL(atomic_exchange, BOTH, numbers + i, 0.75f);
  CALL(atomic_fetch_add, BOTH, (global atomic_int*)out, (int)(stored + CALL(atomic_load, ACQUIRE, numbers + i)));
}

// Each round that fails is one in which another work-item got through, unless a weak one failed for nothing.
#define ADD_BY_SWAPS(kind)                                                               \
  kernel void kind##_swaps(global atomic_int* out, global int* cells, global int* numbers) { \
    int old = 0;                                                                         \
    for (int round = 0; round < 10000; ++round) {                                        \
      if (TRY_SWAP(kind, out, &old, old + (int)get_global_id(0) + 1)) break;             \
    }                                                                                    \
  }
ADD_BY_SWAPS(strong)
ADD_BY_SWAPS(weak)

// Each work-item adds its number if a flag of its own behaves.
kernel void flags(global atomic_int* out, global int* cells, global atomic_flag* own) {
  const size_t i = get_global_id(0);
  CALL(atomic_flag_clear, RELEASE, own + i);
  const bool was_set = CALL(atomic_flag_test_and_set, BOTH, own + i);
  const bool is_set = CALL(atomic_flag_test_and_set, BOTH, own + i);
  CALL(atomic_flag_clear, RELEASE, own + i);
  const bool stayed_set = CALL(atomic_flag_test_and_set, BOTH, own + i);
  if (!was_set && is_set && !stayed_set) CALL(atomic_fetch_add, BOTH, out, (int)i + 1);
}
