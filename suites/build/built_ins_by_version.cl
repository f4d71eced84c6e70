// A few of the built-in functions that each version of OpenCL C added. It is compiled, and never run.
kernel void arithmetic(global int4* whole, global float4* real) {
  *real = fmax(*real, convert_float4(abs(*whole)));
#if VERSION >= 110
  *whole = clamp(*whole, 1, 9);
#endif
#if VERSION >= 120
  *whole = popcount(*whole);
#endif
#if VERSION >= 200
  *whole = ctz(*whole) + (int)(get_global_linear_id() + get_enqueued_local_size(0));
  work_group_barrier(CLK_GLOBAL_MEM_FENCE);
#endif
}

#ifdef IMAGES
kernel void images(global float4* out, read_only image2d_t from, write_only image2d_t to) {
  write_imagef(to, (int2)(0), (float4)(get_image_width(from)));
#if VERSION >= 120
  *out = read_imagef(from, (int2)(0));
#endif
}
#endif
