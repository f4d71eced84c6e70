// Let the compiler inline a helper that takes or returns a vector of three.
// Probes: build.int3-argument-of-uninlined-call
// Probes: build.vector-results-of-uninlined-calls

// Before
__attribute__((noinline)) int depth_of(int3 place) {
  return place.z;
}

kernel void depths(global int* out, global const int3* places) {
  out[get_global_id(0)] = depth_of(places[get_global_id(0)]);
}

// After
int depth_of(int3 place) {
  return place.z;
}

kernel void depths(global int* out, global const int3* places) {
  out[get_global_id(0)] = depth_of(places[get_global_id(0)]);
}
