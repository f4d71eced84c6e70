// Structs that are copied whole.
typedef struct {
  int key;
  float weight;
  int tail[3];
} state;

constant state presets[2] = {{1, 2.0f, {3, 4, 5}}, {6, 7.0f, {8, 9, 10}}};

state heavier(state a, state b) { return a.weight > b.weight ? a : b; }

kernel void k(global int* data, int n) {
  local state shared[4];
  const int id = data[get_global_id(0)], item = get_local_id(0);
  state states[2];
#ifdef BY_MEMBERS
  for (int i = 0; i < 2; ++i) {
    states[i].weight = presets[i].weight;
    for (int j = 0; j < 3; ++j) states[i].tail[j] = presets[i].tail[j];
  }
  shared[item].key = id;
  shared[item].tail[n] = states[states[id % 2].weight > states[0].weight ? id % 2 : 0].tail[n];
#else
  states[0] = presets[0];
  states[1] = presets[1];
  states[id % 2].key = id;
  shared[item] = heavier(states[0], states[id % 2]);
#endif
  data[get_global_id(0)] = 100 * shared[item].key + shared[item].tail[n];
}
