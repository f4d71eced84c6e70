#define STAGES 10
#define POINTS (1 << STAGES)

int reversed(int index) {
  int mirrored = 0;
  for (int bit = 0; bit < STAGES; ++bit) mirrored |= ((index >> bit) & 1) << (STAGES - 1 - bit);
  return mirrored;
}

// A group of any size transforms one row in local memory, with a barrier between the stages of butterflies.
kernel void k(global float2* rows) {
  local float2 points[POINTS];
  global float2* row = rows + get_group_id(0) * POINTS;
  const int first = get_local_id(0), stride = get_local_size(0);
  for (int i = first; i < POINTS; i += stride) points[reversed(i)] = row[i];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  for (int span = 1; span < POINTS; span *= 2) {
    // A quotient may be 2.5 ulp off, but scaling by a power of two is exact.
    const float pitch = (float)(POINTS / span) * -0x1p-10f;
    for (int i = first; i < POINTS / 2; i += stride) {
      const int offset = i & (span - 1), low = 2 * i - offset;
      const float2 twiddle = (float2)(cospi(pitch * offset), sinpi(pitch * offset));
      const float2 even = points[low], odd = points[low + span];
      const float2 turned = (float2)(odd.x * twiddle.x - odd.y * twiddle.y, odd.x * twiddle.y + odd.y * twiddle.x);
      points[low] = even + turned;
      points[low + span] = even - turned;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = first; i < POINTS; i += stride) row[i] = points[i];
}
