// Spread the turns of a long loop over several launches of at most 20,000 each.
// Probes: build.long-loop

// Before
// Argument 1 is the number of turns of the kernel's loop.
cl_int iterate(cl_command_queue queue, cl_kernel kernel, size_t items, cl_uint turns) {
  const cl_int error = clSetKernelArg(kernel, 1, sizeof turns, &turns);
  if (error) return error;
  return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
}

// After
// The kernel loads its state from a buffer before the loop and stores it afterwards, for the next launch to go on.
cl_int iterate(cl_command_queue queue, cl_kernel kernel, size_t items, cl_uint turns) {
  cl_int error = CL_SUCCESS;
  while (turns > 0 && !error) {
    const cl_uint now = turns < 20000 ? turns : 20000;
    error = clSetKernelArg(kernel, 1, sizeof now, &now);
    if (!error) error = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    if (!error) error = clFinish(queue);
    turns -= now;
  }
  return error;
}
