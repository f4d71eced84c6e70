#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif

#ifdef NO_SAMPLER
#define SAMPLER
#else
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
#define SAMPLER nearest,
#endif

// Takes the first two channels of a pixel from a read without a sampler, and the others from a read with one.
kernel void k(__read_only IMAGE ints, __read_only IMAGE uints, __write_only IMAGE int_copy,
              __write_only IMAGE uint_copy) {
  const int4 place = (int4)((int)get_global_id(0), (int)get_global_id(1), (int)get_global_id(2), 0);
  const int4 i = (int4)(read_imagei(ints, place.AXES).lo, read_imagei(ints, SAMPLER place.AXES).hi);
  const uint4 u = (uint4)(read_imageui(uints, place.AXES).lo, read_imageui(uints, SAMPLER place.AXES).hi);
  write_imagei(int_copy, place.AXES, ~i);
  write_imageui(uint_copy, place.AXES, ~u);
}
