// After a command has been cancelled, go on in a new context.
// Probes: queues.queue-survives-cancellation

// Before
cl_int next_job(cl_context context, cl_command_queue queue);  // The application's own.

cl_int cancel_and_go_on(cl_event user_event, cl_context context, cl_command_queue queue) {
  const cl_int error = clSetUserEventStatus(user_event, -1);
  if (error) return error;
  return next_job(context, queue);
}

// After
cl_int next_job(cl_context context, cl_command_queue queue);  // The application's own.

// The old context's buffers and programs are of no use in the new one, so the job has to make its own.
cl_int cancel_and_go_on(cl_event user_event, cl_device_id device) {
  cl_int error = clSetUserEventStatus(user_event, -1);
  if (error) return error;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  if (error) return error;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
  if (!error) error = next_job(context, queue);
  if (queue) clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return error;
}
