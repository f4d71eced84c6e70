// Enqueue a tiny copy in place of each marker whose timestamp is wanted.
// Probes: queues.profiling-markers

// Before
// The caller reads CL_PROFILING_COMMAND_END from the event once it is complete.
cl_int mark_time(cl_command_queue queue, cl_event* event) { return clEnqueueMarkerWithWaitList(queue, 0, NULL, event); }

// After
// `from` and `to` are small buffers kept for this. Only in an in-order queue does the copy wait as a marker does.
cl_int mark_time(cl_command_queue queue, cl_mem from, cl_mem to, cl_event* event) {
  return clEnqueueCopyBuffer(queue, from, to, 0, 0, sizeof(cl_int), 0, NULL, event);
}
