// Define cl_khr_fp16 and enable it though the device does not list it, once a trial kernel has given the right result.
// Probes: simulation.unlisted-half-arithmetic

// Before
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#else
#error "This program needs half arithmetic."
#endif

kernel void twice(global half* data) {
  data[get_global_id(0)] += data[get_global_id(0)];
}

// After
#ifndef cl_khr_fp16
#define cl_khr_fp16
#endif
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// The host first runs this on 0x3c00 and 0xc200, which are 1 and -3. It relies on halves only if the program builds
// and gives 0x4000 and 0xc600. The device has promised nothing, so the trial should cover every operation in use.
kernel void twice(global half* data) {
  data[get_global_id(0)] += data[get_global_id(0)];
}
