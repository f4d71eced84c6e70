// Pass each struct to the kernel in a buffer, not by value.
// Probes: build.struct-arguments

// Before
typedef struct {
  float gain;
  float bias;
} Settings;

kernel void adjust(global float* data, Settings settings) {
  const size_t i = get_global_id(0);
  data[i] = data[i] * settings.gain + settings.bias;
}

// After
typedef struct {
  float gain;
  float bias;
} Settings;

// The host copies the struct into a buffer of its size, and sets that buffer as the argument.
kernel void adjust(global float* data, global const Settings* stored) {
  const Settings settings = *stored;
  const size_t i = get_global_id(0);
  data[i] = data[i] * settings.gain + settings.bias;
}
