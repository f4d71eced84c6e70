// To cancel a command, complete all but one of its user events, and then fail that one.
// Probes: queues.two-failed-events

// Before
cl_int cancel(const cl_event* user_events, size_t count) {
  cl_int error = CL_SUCCESS;
  for (size_t i = 0; i < count && !error; ++i) error = clSetUserEventStatus(user_events[i], -1);
  return error;
}

// After
// The last event holds the command back until it fails. No other command may depend on the earlier ones alone.
cl_int cancel(const cl_event* user_events, size_t count) {
  cl_int error = CL_SUCCESS;
  for (size_t i = 0; i < count && !error; ++i)
    error = clSetUserEventStatus(user_events[i], i + 1 < count ? CL_COMPLETE : -1);
  return error;
}
