// Release every object before main returns, not in an exit handler or a static destructor.
// Probes: queues.release-at-exit

// Before
cl_int run(cl_context* context);  // The application's own, which makes the context and uses it.

cl_context context;

void release_context(void) {
  if (context) clReleaseContext(context);
}

int main(void) {
  if (atexit(release_context) != 0) return EXIT_FAILURE;
  return run(&context) ? EXIT_FAILURE : EXIT_SUCCESS;
}

// After
cl_int run(cl_context* context);  // The application's own, which makes the context and uses it.

int main(void) {
  cl_context context = NULL;
  const cl_int error = run(&context);
  if (context) clReleaseContext(context);  // By the time of an exit handler, the driver may have shut down.
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
