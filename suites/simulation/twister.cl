#define WORDS 624
#define SHIFT 397

// Each work-item is one MT19937, with its state in a private array.
kernel void k(global uint* rows, int count, uint first_seed) {
  const int row = get_global_id(0);
  uint state[WORDS];
  state[0] = first_seed + row;
  for (int i = 1; i < WORDS; ++i) state[i] = 1812433253u * (state[i - 1] ^ (state[i - 1] >> 30)) + i;

  for (int n = 0; n < count; ++n) {
    const int i = n % WORDS;
    const uint joined = (state[i] & 0x80000000u) | (state[(i + 1) % WORDS] & 0x7fffffffu);
    uint word = state[(i + SHIFT) % WORDS] ^ (joined >> 1) ^ (joined & 1u ? 0x9908b0dfu : 0u);
    state[i] = word;
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c5680u;
    word ^= (word << 15) & 0xefc60000u;
    rows[row * count + n] = word ^ (word >> 18);
  }
}
