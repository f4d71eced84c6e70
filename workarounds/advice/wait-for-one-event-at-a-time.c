// Wait for one event at a time.
// Probes: queues.wait-for-several-events

// Before
cl_int wait_for_all(const cl_event* events, cl_uint count) { return clWaitForEvents(count, events); }

// After
// Given a list with a user event among commands, a driver may return before the user event is set.
cl_int wait_for_all(const cl_event* events, cl_uint count) {
  cl_int first_error = CL_SUCCESS;
  for (cl_uint i = 0; i < count; ++i) {
    const cl_int error = clWaitForEvents(1, &events[i]);
    if (!first_error) first_error = error;
  }
  return first_error;
}
