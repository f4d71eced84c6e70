// Copy a struct member by member, instead of assigning, passing or returning it whole.
// Probes: build.struct-assignment

// Before
typedef struct {
  float weight;
  int tail[3];
} State;

kernel void reset(global State* states, constant State* preset) {
  states[get_global_id(0)] = *preset;
}

// After
typedef struct {
  float weight;
  int tail[3];
} State;

kernel void reset(global State* states, constant State* preset) {
  global State* state = states + get_global_id(0);
  state->weight = preset->weight;
  for (int i = 0; i < 3; ++i) state->tail[i] = preset->tail[i];
}
