#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif

#ifndef COLOUR
#define COLOUR float4
#define WRITE write_imagef
#endif

kernel void k(global const COLOUR* colours, __write_only IMAGE image, int width, int height) {
  const int i = get_global_id(0);
  const int4 place = (int4)(i % width, i / width % height, i / width / height, 0);
  WRITE(image, place.AXES, colours[i]);
}
