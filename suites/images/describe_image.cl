kernel void k(global int* answers, __read_only IMAGE image) {
  answers[0] = get_image_channel_order(image) == CLK_RGBA;
  answers[1] = get_image_channel_data_type(image) == CLK_FLOAT;
  answers[2] = get_image_width(image);
#ifdef HEIGHT
  answers[3] = get_image_height(image);
  answers[4] = get_image_dim(image).y;
#endif
#ifdef DEPTH
  answers[5] = get_image_depth(image);
#endif
#ifdef LAYERS
  answers[6] = get_image_array_size(image);
#endif
}
