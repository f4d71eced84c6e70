#ifndef COLOUR
#define COLOUR float4
#define READ read_imagef
#endif

__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void k(global COLOUR* colours, __read_only IMAGE image, int width, int height) {
  const int i = get_global_id(0);
  const int4 place = (int4)(i % width, i / width % height, i / width / height, 0);
#if defined OWN_BORDER
  // The first colour comes in as the border's, and stays so.
  if (i > 0) colours[i] = place.x < get_image_width(image) ? READ(image, nearest, place.AXES) : colours[0];
#elif defined NO_SAMPLER
  colours[i] = READ(image, place.AXES);
#else
  colours[i] = READ(image, nearest, place.AXES);
#endif
}
