// Enqueue a command only after the user events that it needs have been set.
// Probes: queues.out-of-order-overtaking

// Before
// The queue is out of order, and `late` may run once the host has the result of `early`.
cl_int run_both(cl_command_queue queue, cl_kernel early, cl_kernel late, cl_event gate, cl_event* early_done) {
  cl_int error = clEnqueueTask(queue, late, 1, &gate, NULL);
  if (!error) error = clEnqueueTask(queue, early, 0, NULL, early_done);
  if (!error) error = clWaitForEvents(1, early_done);
  if (!error) error = clSetUserEventStatus(gate, CL_COMPLETE);
  return error;
}

// After
// An out-of-order queue is allowed to run in order, and a command that waits then holds up those behind it.
cl_int run_both(cl_command_queue queue, cl_kernel early, cl_kernel late, cl_event gate, cl_event* early_done) {
  cl_int error = clEnqueueTask(queue, early, 0, NULL, early_done);
  if (!error) error = clWaitForEvents(1, early_done);
  if (!error) error = clSetUserEventStatus(gate, CL_COMPLETE);
  if (!error) error = clEnqueueTask(queue, late, 1, &gate, NULL);
  return error;
}
