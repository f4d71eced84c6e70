// Give each work-item a slot of its own in place of an atomic counter, and add the slots up afterwards.
// Probes: simulation.global-atomics

// Before
kernel void count_above(global int* total, global const float* values, float threshold) {
  atomic_add(total, values[get_global_id(0)] > threshold);
}

// After
// The host clears a slot for each work-item before the launch, and reads the slots and adds them up after it.
kernel void count_above(global int* slots, global const float* values, float threshold) {
  slots[get_global_id(0)] += values[get_global_id(0)] > threshold;
}
