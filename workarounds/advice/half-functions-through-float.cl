// Convert a half to float, call the math function there, and convert the result back.
// Probes: simulation.half-arithmetic

// Before
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void activate(global half2* data) {
  data[get_global_id(0)] = tanh(data[get_global_id(0)]);
}

// After
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void activate(global half2* data) {
  data[get_global_id(0)] = convert_half2(tanh(convert_float2(data[get_global_id(0)])));
}
