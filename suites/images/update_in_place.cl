kernel void k(__read_write image2d_t image) {
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(image, place, read_imagef(image, place) + 400.0f);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  write_imagef(image, place, read_imagef(image, place) + 600.0f);
}
