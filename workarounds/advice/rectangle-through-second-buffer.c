// Copy a rectangle to another place in the same buffer through a second buffer.
// Probes: queues.rectangle-within-one-buffer

// Before
cl_int copy_columns(cl_command_queue queue, cl_mem grid, const size_t from[3], const size_t to[3], const size_t box[3],
                    size_t pitch) {
  return clEnqueueCopyBufferRect(queue, grid, grid, from, to, box, pitch, 0, pitch, 0, 0, NULL, NULL);
}

// After
// A driver may take interleaved rows for an overlap. `spare` is as large as `grid`, and the queue is in order.
cl_int copy_columns(cl_command_queue queue, cl_mem grid, const size_t from[3], const size_t to[3], const size_t box[3],
                    size_t pitch, cl_mem spare) {
  const cl_int error = clEnqueueCopyBufferRect(queue, grid, spare, from, from, box, pitch, 0, pitch, 0, 0, NULL, NULL);
  if (error) return error;
  return clEnqueueCopyBufferRect(queue, spare, grid, from, to, box, pitch, 0, pitch, 0, 0, NULL, NULL);
}
