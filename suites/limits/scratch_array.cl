// Swaps two values by way of the elements of a local array that the next two name.
#define SWAPPING_KERNEL(name)              \
  kernel void name(global uint* io) {      \
    local volatile uint scratch[ELEMENTS]; \
    scratch[io[2]] = io[0];                \
    scratch[io[3]] = io[1];                \
    io[0] = scratch[io[3]];                \
    io[1] = scratch[io[2]];                \
  }

#ifdef TWO_KERNELS
SWAPPING_KERNEL(other)
#endif
SWAPPING_KERNEL(k)
