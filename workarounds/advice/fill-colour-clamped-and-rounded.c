// Clamp a fill's colour, and round it to a step of the format, on the host.
// Probes: images.fill-saturation-and-rounding

// Before
// The image's channels are CL_UNORM_INT8.
cl_int fill(cl_command_queue queue, cl_mem image, const float colour[4], const size_t origin[3], const size_t box[3]) {
  return clEnqueueFillImage(queue, image, colour, origin, box, 0, NULL, NULL);
}

// After
// The image's channels are CL_UNORM_INT8. CL_SNORM_INT8 goes from -1 to 1 with 127 steps to the unit, and a colour
// for integer channels is only clamped to their range.
cl_int fill(cl_command_queue queue, cl_mem image, const float colour[4], const size_t origin[3], const size_t box[3]) {
  float exact[4];
  for (int i = 0; i < 4; ++i) exact[i] = rintf(fminf(fmaxf(colour[i], 0), 1) * 255) / 255;
  return clEnqueueFillImage(queue, image, exact, origin, box, 0, NULL, NULL);
}
