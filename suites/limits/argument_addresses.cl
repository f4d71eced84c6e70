// The host looks at the low bits: here the compiler would take them for zero without asking.
kernel void k(global uint* out, global int16* in_global, constant int16* in_constant, local volatile int* small,
              local int16* in_local) {
  *small = 1;
  out[0] = (uint)(size_t)in_global;
  out[1] = (uint)(size_t)in_constant;
  out[2] = (uint)(size_t)in_local;
}
