#pragma OPENCL EXTENSION cl_khr_depth_images : enable

#ifdef ARRAY
#define IMAGE image2d_array_depth_t
#define AXES xyzw
#define LAYERS(image) get_image_array_size(image)
#else
#define IMAGE image2d_depth_t
#define AXES xy
#define LAYERS(image) 0
#endif

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Adds to each depth twice the one to its right, and so many steps for the sizes of the image.
kernel void k(read_only IMAGE from, write_only IMAGE to, float one_step) {
  const int4 at = (int4)((int)get_global_id(0), (int)get_global_id(1), (int)get_global_id(2), 0);
  const int4 right = at + (int4)(1, 0, 0, 0);
  const int measure = get_image_width(from) + 16 * get_image_height(from) + 256 * LAYERS(from);
  write_imagef(to, at.AXES,
               read_imagef(from, at.AXES) + 2 * read_imagef(from, nearest, right.AXES) + measure * one_step);
}
