// Change a byte of a private array of words by reading, masking and writing its whole word.
// Probes: build.byte-stores-into-words

// Before
kernel void pack(global uint* out, global const uchar* bytes, uint count) {
  uint words[4] = {0, 0, 0, 0};
  for (uint i = 0; i < min(count, 16u); ++i) ((uchar*)words)[i] = bytes[i];
  out[get_global_id(0)] = words[get_global_id(0) % 4];
}

// After
kernel void pack(global uint* out, global const uchar* bytes, uint count) {
  uint words[4] = {0, 0, 0, 0};
  for (uint i = 0; i < min(count, 16u); ++i) {
    const uint shift = i % 4 * 8;  // This is the byte's place on a little-endian device.
    words[i / 4] = (words[i / 4] & ~(255u << shift)) | (uint)bytes[i] << shift;
  }
  out[get_global_id(0)] = words[get_global_id(0) % 4];
}
