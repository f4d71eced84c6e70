// One group applies a floating-point atomic function to one cell, and keeps the values that it gets back.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define RELAXED memory_order_relaxed, memory_scope_work_group

#ifdef IN_LOCAL
#define SPACE local
#else
#define SPACE global
#endif

#ifdef CHOICE
// A round that fails is one in which another work-item got through.
T by_swaps(volatile SPACE ATOMIC* cell, T operand, memory_order unused_order, memory_scope unused_scope) {
  T old = atomic_load_explicit(cell, RELAXED);
  while (!atomic_compare_exchange_strong_explicit(cell, &old, CHOICE(old, operand), memory_order_relaxed, RELAXED)) {}
  return old;
}
#endif

// `values` holds the cell, and then an operand for each work-item.
kernel void k(global T* values, int calls) {
  global T* own = values + 1 + get_local_id(0);
#ifdef IN_LOCAL
  local T cell;
  if (get_local_id(0) == 0) cell = values[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (calls) *own = FUNCTION((volatile local ATOMIC*)&cell, *own, RELAXED);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) values[0] = cell;
#else
  if (calls) *own = FUNCTION((volatile global ATOMIC*)values, *own, RELAXED);
#endif
}
