// Launch without a global offset, and add a ulong argument to the id.
// Probes: limits.ids-above-2-31

// Before
// The host passes the first number as the launch's global_work_offset.
kernel void remainders(global uint* out, uint divisor) {
  const ulong number = get_global_id(0);
  out[get_global_id(0) - get_global_offset(0)] = number % divisor;
}

// After
// The host passes NULL as global_work_offset, and the first number as `base`.
kernel void remainders(global uint* out, uint divisor, ulong base) {
  const ulong number = base + get_global_id(0);
  out[get_global_id(0)] = number % divisor;
}
