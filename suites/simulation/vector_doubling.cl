kernel void k(global ELEMENT* values, int count) {
  const int i = get_global_id(0);
  if (i < count) values[i] *= 2;
}
