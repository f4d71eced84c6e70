// To learn whether a command was cancelled, ask its user events for their status too.
// Probes: queues.cancelled-command-status

// Before
cl_int status_of(cl_event command, cl_int* status) {
  return clGetEventInfo(command, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL);
}

// After
// A cancelled command may call itself complete.
cl_int status_of(cl_event command, const cl_event* user_events, size_t count, cl_int* status) {
  for (size_t i = 0; i < count; ++i) {
    const cl_int error =
        clGetEventInfo(user_events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL);
    if (error || *status < 0) return error;
  }
  return clGetEventInfo(command, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL);
}
