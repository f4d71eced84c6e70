// Register a callback before its event can complete.
// Probes: queues.callback-on-finished-event

// Before
void CL_CALLBACK on_done(cl_event event, cl_int status, void* data);  // The application's own.

cl_int announce(cl_event user_event, void* data) {
  const cl_int error = clSetUserEventStatus(user_event, CL_COMPLETE);
  if (error) return error;
  return clSetEventCallback(user_event, CL_COMPLETE, on_done, data);
}

// After
void CL_CALLBACK on_done(cl_event event, cl_int status, void* data);  // The application's own.

// For a command's event, make the command wait for a user event, and set that once the callback is registered.
cl_int announce(cl_event user_event, void* data) {
  const cl_int error = clSetEventCallback(user_event, CL_COMPLETE, on_done, data);
  if (error) return error;
  return clSetUserEventStatus(user_event, CL_COMPLETE);
}
