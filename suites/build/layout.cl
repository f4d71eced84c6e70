// The first three words of `out` are input.
typedef struct __attribute__((packed)) {
  char tag;
  int value;
} record;

typedef struct __attribute__((aligned(32))) {
  int value;
} padded;

typedef struct {
  int first;
  int second __attribute__((aligned(16)));
} spread;

constant int before_table = 1;
constant int table[2] __attribute__((aligned(64))) = {1, 2};

// The address passes through a volatile, or the compiler answers from the attribute that it was given.
int misalignment(size_t address) {
  volatile size_t hidden = address;
  return hidden % 64;
}

kernel void k(global int* out) {
  local volatile int before_row[1];
  local volatile int row[2] __attribute__((aligned(64)));
  before_row[0] = before_table;
  row[0] = table[out[0] & 1];
  global spread* members = (global spread*)out;
  out[3] = sizeof(record);
  out[4] = ((global record*)out)[1].value;
  out[5] = sizeof(padded);
  out[6] = (global char*)&members->second - (global char*)members;
  out[7] = misalignment((size_t)row);
  out[8] = misalignment((size_t)table);
}
