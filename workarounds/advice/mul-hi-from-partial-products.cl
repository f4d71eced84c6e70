// In place of mul_hi, multiply the half-words and add up the four partial products, or widen a narrow type.
// Probes: simulation.high-half-of-product

// Before
uint high_word(uint x, uint y) {
  return mul_hi(x, y);
}

short high_short(short x, short y) {
  return mul_hi(x, y);
}

// After
uint high_word(uint x, uint y) {
  const uint carry = (x & 0xffff) * (y & 0xffff) >> 16;
  const uint first = (x >> 16) * (y & 0xffff) + carry;
  const uint second = (x & 0xffff) * (y >> 16) + (first & 0xffff);
  return (x >> 16) * (y >> 16) + (first >> 16) + (second >> 16);
}

// The whole product of two chars or shorts fits in 32 bits.
short high_short(short x, short y) {
  return as_short((ushort)((uint)x * (uint)y >> 16));
}
