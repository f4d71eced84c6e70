#define BYTES 128  // As half_slot_bytes in halves.cpp.

// Fills `bytes` from the input, moves its vector 1 to place 2, and copies all of it to the slot at byte `at`.
#define MOVE(space, bytes, load, store, start, at)                           \
  for (int i = 0; i < BYTES; ++i) bytes[i] = in[i];                          \
  store(load(1, (space half*)bytes + start), 2, (space half*)bytes + start); \
  for (int i = 0; i < BYTES; ++i) out[at + i] = bytes[i]

// The host appends a MOVE for each case, and the closing brace.
kernel void k(global uchar* out, global const uchar* in, global uchar* in_global) {
  local uchar in_local[BYTES] __attribute__((aligned(32)));
  uchar in_private[BYTES] __attribute__((aligned(32)));
