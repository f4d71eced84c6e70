// Keep a work-item's id in an int, not in a char.
// Probes: build.choice-with-narrowed-id

// Before
// Groups have at most 128 work-items.
kernel void weigh(global char* weights) {
  const char id = get_local_id(0);
  weights[get_global_id(0)] = id < 1 ? 1 : id;
}

// After
// Groups have at most 128 work-items.
kernel void weigh(global char* weights) {
  const int id = get_local_id(0);
  weights[get_global_id(0)] = id < 1 ? 1 : id;
}
