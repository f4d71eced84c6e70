// Pass only the arguments that the format asks for.
// Probes: build.printf-excess-arguments

// Before
#pragma clang diagnostic ignored "-Wformat-extra-args"

kernel void trace(global const int* data) {
  const int i = get_global_id(0);
  printf("%d\n", data[i], i);
}

// After
kernel void trace(global const int* data) {
  const int i = get_global_id(0);
  printf("%d\n", data[i]);
}
