// Work a buffer's host pointer out from CL_MEM_FLAGS, its parent's host pointer and CL_MEM_OFFSET.
// Probes: queues.buffer-queries

// Before
cl_int host_pointer(cl_mem buffer, void** pointer) {
  return clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof *pointer, pointer, NULL);
}

// After
cl_int host_pointer(cl_mem buffer, void** pointer) {
  *pointer = NULL;
  cl_mem parent;
  cl_int error = clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL);
  if (error) return error;
  cl_mem whole = parent ? parent : buffer;
  cl_mem_flags flags;
  error = clGetMemObjectInfo(whole, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
  if (error || !(flags & CL_MEM_USE_HOST_PTR)) return error;
  void* start;
  size_t offset;
  error = clGetMemObjectInfo(whole, CL_MEM_HOST_PTR, sizeof start, &start, NULL);
  if (!error) error = clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof offset, &offset, NULL);
  if (!error) *pointer = (char*)start + offset;
  return error;
}
