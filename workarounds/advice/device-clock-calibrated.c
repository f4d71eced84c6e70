// Measure the device's clock against the host's once, and scale timestamps by that.
// Probes: queues.profiling-in-nanoseconds

// Before
double seconds_between(cl_ulong start, cl_ulong end) { return (end - start) * 1e-9; }

// After
// These are the application's own. The last runs a tiny copy, waits for it, and gives its CL_PROFILING_COMMAND_END.
double host_seconds(void);
void sleep_milliseconds(int count);
cl_int device_ticks(cl_command_queue queue, cl_ulong* ticks);

cl_int calibrate(cl_command_queue queue, double* seconds_per_tick) {
  cl_ulong first, second;
  cl_int error = device_ticks(queue, &first);
  if (error) return error;
  const double start = host_seconds();
  sleep_milliseconds(400);
  const double pause = host_seconds() - start;
  error = device_ticks(queue, &second);
  if (error) return error;
  if (second <= first) return CL_PROFILING_INFO_NOT_AVAILABLE;  // No scale mends a clock that stands still.
  *seconds_per_tick = pause / (second - first);
  return CL_SUCCESS;
}

double seconds_between(cl_ulong start, cl_ulong end, double seconds_per_tick) {
  return (end - start) * seconds_per_tick;
}
