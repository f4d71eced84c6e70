// Give the command the parent, and add the sub-buffer's origin to that of the rectangle.
// Probes: queues.sub-buffer-rectangle-copy

// Before
cl_int copy_box(cl_command_queue queue, cl_mem from, cl_mem part, const size_t box[3], size_t row_pitch) {
  const size_t origin[3] = {0, 0, 0};
  return clEnqueueCopyBufferRect(queue, from, part, origin, origin, box, row_pitch, 0, row_pitch, 0, 0, NULL, NULL);
}

// After
cl_int copy_box(cl_command_queue queue, cl_mem from, cl_mem part, const size_t box[3], size_t row_pitch) {
  const size_t origin[3] = {0, 0, 0};
  size_t in_parent[3] = {0, 0, 0};
  cl_mem parent = NULL;
  cl_int code = clGetMemObjectInfo(part, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL);
  if (code == CL_SUCCESS) code = clGetMemObjectInfo(part, CL_MEM_OFFSET, sizeof in_parent[0], &in_parent[0], NULL);
  if (code != CL_SUCCESS) return code;
  return clEnqueueCopyBufferRect(queue, from, parent, origin, in_parent, box, row_pitch, 0, row_pitch, 0, 0, NULL,
                                 NULL);
}
