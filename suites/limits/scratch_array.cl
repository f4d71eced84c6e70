// Marks the listed elements of a local array, and then reads them all back.
#define MARKING_KERNEL(name)                                  \
  kernel void name(global uint* io, uint count) {             \
    local volatile uint scratch[ELEMENTS];                    \
    for (uint i = 0; i < count; ++i) scratch[io[i]] = ~io[i]; \
    for (uint i = 0; i < count; ++i) io[i] = scratch[io[i]];  \
  }

#ifdef TWO_KERNELS
MARKING_KERNEL(other)
#endif
MARKING_KERNEL(k)
