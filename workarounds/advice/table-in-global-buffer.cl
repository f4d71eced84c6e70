// Pass tables as global const buffers.
// Probes: build.constant-tables

// Before
constant ushort weights[4] = {1, 3, 3, 1};

kernel void weigh(global int* data) { data[get_global_id(0)] *= weights[get_global_id(0) % 4]; }

// After
// The host fills a buffer with the table's values.
kernel void weigh(global int* data, global const ushort* weights) {
  data[get_global_id(0)] *= weights[get_global_id(0) % 4];
}
