// Stores 1, 2, 3... at the listed elements, and leaves the rest of a large buffer untouched.
kernel void k(global uint* large, global const ulong* places) {
  large[places[get_global_id(0)]] = (uint)get_global_id(0) + 1;
}
