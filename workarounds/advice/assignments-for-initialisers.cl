// Assign the elements and members of a private array, union or struct one by one, in place of an initialiser.
// Probes: build.initialised-array-of-three-lane-vectors build.initialised-union
// Probes: build.initialised-struct-with-wide-vector
// Probes: build.partly-initialised-record

// Before
typedef union { char bytes[2]; } Word;
typedef struct { ulong count; ulong4 lanes; } Record;

kernel void look_up(global ulong4* out) {
  char3 rows[2] = {(char3)(1, 2, 3), (char3)(4, 5, 6)};
  Word word = {{7, 8}};
  Record record = {1, (ulong4)(2, 3, 4, 5)};
  const size_t i = get_global_id(0);
  out[i] = record.lanes + (record.count + rows[i % 2].z + word.bytes[i % 2]);
}

// After
typedef union { char bytes[2]; } Word;
typedef struct { ulong count; ulong4 lanes; } Record;

kernel void look_up(global ulong4* out) {
  char3 rows[2];
  rows[0] = (char3)(1, 2, 3);
  rows[1] = (char3)(4, 5, 6);
  Word word;
  word.bytes[0] = 7;
  word.bytes[1] = 8;
  Record record;
  record.count = 1;
  record.lanes = (ulong4)(2, 3, 4, 5);
  const size_t i = get_global_id(0);
  out[i] = record.lanes + (record.count + rows[i % 2].z + word.bytes[i % 2]);
}
