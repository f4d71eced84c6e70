// Set the user events that a queue's commands wait for before flushing it.
// Probes: queues.flush-does-not-block

// Before
cl_int start(cl_command_queue queue, cl_event user_event) {
  const cl_int error = clFlush(queue);
  if (error) return error;
  return clSetUserEventStatus(user_event, CL_COMPLETE);
}

// After
// clFlush may wait for the commands. If it has to come first, another thread must set the event.
cl_int start(cl_command_queue queue, cl_event user_event) {
  const cl_int error = clSetUserEventStatus(user_event, CL_COMPLETE);
  if (error) return error;
  return clFlush(queue);
}
