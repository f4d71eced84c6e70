// Hold one mutex around all OpenCL calls.
// Probes: queues.objects-from-threads

// Before
// Several threads call this at once.
cl_int make_buffer(cl_context context, size_t bytes, cl_mem* buffer) {
  cl_int error;
  *buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error);
  return error;
}

// After
// Every other call takes this mutex too, builds and releases included. A thread that holds it must not wait for a
// user event that another thread is to set.
pthread_mutex_t opencl_mutex = PTHREAD_MUTEX_INITIALIZER;

cl_int make_buffer(cl_context context, size_t bytes, cl_mem* buffer) {
  cl_int error;
  pthread_mutex_lock(&opencl_mutex);
  *buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error);
  pthread_mutex_unlock(&opencl_mutex);
  return error;
}
