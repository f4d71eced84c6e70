// Clamp an index that was read from memory, even behind a guard.
// Probes: build.guarded-loads

// Before
kernel void gather(global float* sum, global const uint* places, uint count, global const float* table) {
  for (uint i = 0; i < count; ++i) sum[get_global_id(0)] += table[places[i]];
}

// After
// `last` is the table's last index. Pass it as an argument of its own: the compiler removes a clamp that follows from
// the guard. Give `places` one element more than `count`, since that one may be read too.
kernel void gather(global float* sum, global const uint* places, uint count, global const float* table, uint last) {
  for (uint i = 0; i < count; ++i) sum[get_global_id(0)] += table[min(places[i], last)];
}
