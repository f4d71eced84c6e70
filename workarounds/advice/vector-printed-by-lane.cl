// Print each lane of a vector as a scalar.
// Probes: build.printf-vectors

// Before
kernel void show(global const int4* places) {
  const int4 place = places[get_global_id(0)];
  printf("place %v4hld\n", place);
}

// After
kernel void show(global const int4* places) {
  const int4 place = places[get_global_id(0)];
  printf("place %d,%d,%d,%d\n", place.x, place.y, place.z, place.w);
}
