// Marks the listed elements of the scratch memory, and then reads them all back. SPACE is local or global.
kernel void k(global uint* io, SPACE volatile uint* scratch, uint count) {
  for (uint i = 0; i < count; ++i) scratch[io[i]] = ~io[i];
  for (uint i = 0; i < count; ++i) io[i] = scratch[io[i]];
}
