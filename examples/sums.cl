/*!
[config]
name: Each item adds its two neighbours
kernel_name: sums

[test]
name: eight items
global_size: 8 0 0
local_size: 4 0 0
arg_out: 0 buffer float[8] 1 3 6 9 12 15 18 13 tolerance 1 ulp
arg_in: 1 buffer float[8] 0 1 2 3 4 5 6 7
arg_in: 2 int 8
!*/

kernel void sums(global float* out, global const float* in, int n) {
  const int i = get_global_id(0);
  out[i] = (i > 0 ? in[i - 1] : 0) + in[i] + (i + 1 < n ? in[i + 1] : 0);
}
