// Leave restrict out of a helper's parameters.
// Probes: build.restrict-in-helper

// Before
void add_one(global int* restrict to, global const int* restrict from) {
  *to = *from + 1;
}

kernel void increment(global int* out, global const int* in) {
  add_one(out + get_global_id(0), in + get_global_id(0));
}

// After
void add_one(global int* to, global const int* from) {
  *to = *from + 1;
}

kernel void increment(global int* out, global const int* in) {
  add_one(out + get_global_id(0), in + get_global_id(0));
}
