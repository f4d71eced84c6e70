// Replaces each point with the colour there.
kernel void k(global float4* points, __read_only IMAGE image, sampler_t sampler) {
  const int i = get_global_id(0);
#if defined NO_SAMPLER
  points[i] = read_imagef(image, convert_int4(points[i]).AXES);
#elif defined INTEGERS
  points[i] = read_imagef(image, sampler, convert_int4(floor(points[i])).AXES);
#else
  points[i] = read_imagef(image, sampler, points[i].AXES);
#endif
}
