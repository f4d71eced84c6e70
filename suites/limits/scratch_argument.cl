// Swaps two values by way of the scratch elements that the next two name. SPACE is local or global.
kernel void k(global uint* io, SPACE volatile uint* scratch) {
  scratch[io[2]] = io[0];
  scratch[io[3]] = io[1];
  io[0] = scratch[io[3]];
  io[1] = scratch[io[2]];
}
