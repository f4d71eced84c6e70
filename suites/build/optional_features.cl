// One use of each optional feature of OpenCL C 3.0, chosen with -D TRY<feature>. It is compiled, and never run.
#ifdef TRY__opencl_c_3d_image_writes
kernel void volume(write_only image3d_t to) { write_imagef(to, (int4)(0), (float4)(1.0f)); }
#endif
#ifdef TRY__opencl_c_atomic_order_acq_rel
kernel void acquire(global atomic_int* n) { atomic_fetch_add_explicit(n, 1, memory_order_acq_rel, memory_scope_work_group); }
#endif
#ifdef TRY__opencl_c_atomic_order_seq_cst
kernel void ordered(global atomic_int* n) { atomic_fetch_add_explicit(n, 1, memory_order_seq_cst, memory_scope_work_group); }
#endif
#ifdef TRY__opencl_c_atomic_scope_device
kernel void device_wide(global atomic_int* n) { atomic_fetch_add_explicit(n, 1, memory_order_relaxed, memory_scope_device); }
#endif
#ifdef TRY__opencl_c_atomic_scope_all_devices
kernel void everywhere(global atomic_int* n) {
  atomic_fetch_add_explicit(n, 1, memory_order_relaxed, memory_scope_all_svm_devices);
}
#endif
#ifdef TRY__opencl_c_fp64
kernel void wide_real(global double* x) { *x = sqrt(*x); }
#endif
#ifdef TRY__opencl_c_generic_address_space
int load(int* anywhere) { return to_global(anywhere) ? *anywhere : 0; }
kernel void any_space(global int* n) { *n = load(n + 1); }
#endif
#ifdef TRY__opencl_c_images
kernel void picture(global int* n, read_only image2d_t from) { *n = get_image_width(from); }
#endif
#ifdef TRY__opencl_c_int64
kernel void wide_whole(global long* n) { *n = mul_hi(*n, *n); }
#endif
#ifdef TRY__opencl_c_integer_dot_product_input_4x8bit
kernel void bytes(global uint* n, uchar4 a) { *n = dot(a, a); }
#endif
#ifdef TRY__opencl_c_integer_dot_product_input_4x8bit_packed
kernel void packed_bytes(global uint* n) { *n = dot_4x8packed_uu_uint(*n, *n); }
#endif
#ifdef TRY__opencl_c_pipes
kernel void piped(global int* n, read_only pipe int from) { read_pipe(from, n); }
#endif
#ifdef TRY__opencl_c_program_scope_global_variables
global int launches;
kernel void counted(global int* n) { *n = ++launches; }
#endif
#ifdef TRY__opencl_c_read_write_images
kernel void in_place(read_write image2d_t both) { write_imagef(both, (int2)(0), read_imagef(both, (int2)(1))); }
#endif
#ifdef TRY__opencl_c_subgroups
kernel void lanes(global int* n) { *n = sub_group_reduce_add(*n); }
#endif
#ifdef TRY__opencl_c_work_group_collective_functions
kernel void together(global int* n) { *n = work_group_reduce_add(*n); }
#endif
