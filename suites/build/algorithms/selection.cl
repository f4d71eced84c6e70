// Algorithms that count their way to each value's place. A work-item has one value. Places are checked, so that a
// wrong count gives a wrong result and no stray store.

// How many work-items before this one have the flag. The last cell is left with the count of all that have it.
uint flags_before(local uint* counts, uint flag) {
  const uint item = get_local_id(0);
  counts[item] = flag;
  for (uint step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = counts[item];
    if (item >= step) sum += counts[item - step];
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[item] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return counts[item] - flag;
}

// Each group keeps its odd values, in their order.
kernel void by_scan(global uint* out, global const uint* in, local uint* cells, int n) {
  const uint value = in[get_global_id(0)];
  const uint place = flags_before(cells, value & 1);
  if (value & 1 && place < n) out[get_group_id(0) * n + place] = value;
}

kernel void by_bit_masks(global uint* out, global const uint* in, local uint* masks, int n) {
  const uint item = get_local_id(0), value = in[get_global_id(0)], own_bit = 1u << item % 32;
  masks[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (value % 2) atomic_or(&masks[item / 32], own_bit);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (value % 2 == 0) return;
  uint place = 0;
  for (uint word = 0; word <= item / 32; ++word) {
    for (uint bits = word < item / 32 ? masks[word] : masks[word] & (own_bit - 1); bits; bits &= bits - 1) ++place;
  }
  if (place < n) out[get_group_id(0) * n + place] = value;
}

// Each group sorts its values by their lowest bytes, which are below 128.
kernel void by_bits(global uint* out, global const uint* in, local uint* cells, int n) {
  local uint* keys = cells + n;
  const uint item = get_local_id(0);
  uint key = in[get_global_id(0)];
  for (int bit = 0; bit < 7; ++bit) {
    const uint is_clear = !(key >> bit & 1);
    const uint clear_before = flags_before(cells, is_clear);
    const uint place = is_clear ? clear_before : cells[n - 1] + item - clear_before;
    if (place < n) keys[place] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    key = keys[item];
  }
  out[get_global_id(0)] = key;
}

kernel void by_digits(global uint* out, global const uint* in, local uint* cells, int n) {
  local uint* counts = cells + 2 * n;
  const int item = get_local_id(0);
  cells[item] = in[get_global_id(0)];
  for (int pass = 0; pass < 2; ++pass) {
    local const uint* from = cells + pass * n;
    local uint* to = cells + (1 - pass) * n;
    for (int digit = item; digit < 16; digit += n) counts[digit] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&counts[from[item] >> 4 * pass & 15]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int digit = item; digit < 16; digit += n) {
      uint place = 0;
      for (int lower = 0; lower < digit; ++lower) place += counts[lower];
      for (int i = 0; i < n; ++i) {
        if ((from[i] >> 4 * pass & 15) == digit && place < n) to[place++] = from[i];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = cells[item];
}
