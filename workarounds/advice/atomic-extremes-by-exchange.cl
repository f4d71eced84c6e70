// Loop on atomic_compare_exchange_strong with fmin or fmax, in place of a floating-point atomic minimum or maximum.
// Probes: simulation.floating-point-atomic-extremes

// Before
kernel void group_minima(volatile global atomic_float* minima, global const float* values) {
  volatile global atomic_float* least = minima + get_group_id(0);
  atomic_fetch_min_explicit(least, values[get_global_id(0)], memory_order_relaxed, memory_scope_work_group);
}

// After
kernel void group_minima(volatile global atomic_float* minima, global const float* values) {
  volatile global atomic_float* least = minima + get_group_id(0);
  const float value = values[get_global_id(0)];
  float old = atomic_load_explicit(least, memory_order_relaxed, memory_scope_work_group);
  // An exchange that fails puts the newer value in `old`, for the next try.
  while (!atomic_compare_exchange_strong_explicit(least, &old, fmin(old, value), memory_order_relaxed,
                                                  memory_order_relaxed, memory_scope_work_group)) {}
}
