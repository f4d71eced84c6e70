// Keep only the low bits of the mask of shuffle and shuffle2.
// Probes: build.shuffle-by-uniform-mask simulation.shuffle-mask-high-bits
// Replaces: shuffle shuffle2
#include "common/overloads.cl"

#define CLQ_SHUFFLE(T, Mask, from, to)                                   \
  CLQ_FUNCTION T##to clq_shuffle(T##from x, Mask##to mask) {             \
    return shuffle(x, mask & (Mask##to)(from - 1));                      \
  }                                                                      \
  CLQ_FUNCTION T##to clq_shuffle2(T##from x, T##from y, Mask##to mask) { \
    return shuffle2(x, y, mask & (Mask##to)(2 * from - 1));              \
  }
#define CLQ_SHUFFLES_FROM(T, Mask, n) \
  CLQ_SHUFFLE(T, Mask, n, 2) CLQ_SHUFFLE(T, Mask, n, 4) CLQ_SHUFFLE(T, Mask, n, 8) CLQ_SHUFFLE(T, Mask, n, 16)
#define CLQ_SHUFFLES(T, Mask)                                 \
  CLQ_SHUFFLES_FROM(T, Mask, 2) CLQ_SHUFFLES_FROM(T, Mask, 4) \
  CLQ_SHUFFLES_FROM(T, Mask, 8) CLQ_SHUFFLES_FROM(T, Mask, 16)

CLQ_SHUFFLES(char, uchar)
CLQ_SHUFFLES(uchar, uchar)
CLQ_SHUFFLES(short, ushort)
CLQ_SHUFFLES(ushort, ushort)
CLQ_SHUFFLES(int, uint)
CLQ_SHUFFLES(uint, uint)
CLQ_SHUFFLES(float, uint)
CLQ_WITH_LONG(CLQ_SHUFFLES(long, ulong) CLQ_SHUFFLES(ulong, ulong))
CLQ_WITH_DOUBLE(CLQ_SHUFFLES(double, ulong))
CLQ_WITH_HALF(CLQ_SHUFFLES(half, ushort))
