// End every source with a kernel that does nothing.
// Probes: build.source-without-kernels

// Before
#ifdef WITH_SCALING
kernel void scale(global float* data) { data[get_global_id(0)] *= 2; }
#endif

// After
#ifdef WITH_SCALING
kernel void scale(global float* data) { data[get_global_id(0)] *= 2; }
#endif

kernel void nothing(global int* unused) {}
