// Flush the queue before enqueuing a command that waits for a user event which a callback is to set.
// Probes: queues.callback-releases-later-command

// Before
// The application's own, which does work on the host and then sets the user event. The caller keeps that alive.
void CL_CALLBACK host_step(cl_event event, cl_int status, void* user_event);

cl_int enqueue_host_step(cl_command_queue queue, cl_event earlier, cl_event user_event) {
  const cl_int error = clSetEventCallback(earlier, CL_COMPLETE, host_step, user_event);
  if (error) return error;
  return clEnqueueBarrierWithWaitList(queue, 1, &user_event, NULL);
}

// After
// The application's own, which does work on the host and then sets the user event. The caller keeps that alive.
void CL_CALLBACK host_step(cl_event event, cl_int status, void* user_event);

cl_int enqueue_host_step(cl_command_queue queue, cl_event earlier, cl_event user_event) {
  cl_int error = clSetEventCallback(earlier, CL_COMPLETE, host_step, user_event);
  // Without the flush, a driver may hold the callback back until the barrier is done, which waits for the callback.
  if (!error) error = clFlush(queue);
  if (error) return error;
  return clEnqueueBarrierWithWaitList(queue, 1, &user_event, NULL);
}
