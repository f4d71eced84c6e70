// Ask for the work-item's id in the kernel, and pass it to the helper.
// Probes: build.id-in-unoptimised-helper

// Before
void mark(global uchar* flags) {
  flags[get_global_id(0)] = 1;
}

kernel void mark_all(global uchar* flags) {
  mark(flags);
}

// After
void mark(global uchar* flags, size_t id) {
  flags[id] = 1;
}

kernel void mark_all(global uchar* flags) {
  mark(flags, get_global_id(0));
}
