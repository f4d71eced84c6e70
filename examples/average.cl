/*!
[test]
kernel_name: average
arg_in:  0 buffer int[1] 1
arg_out: 0 buffer int[1] 2
!*/
kernel void average(global int* x) { x[0] = hadd(x[0], 4); }
