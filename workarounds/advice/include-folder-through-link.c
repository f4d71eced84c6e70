// Give -I, without quotes, a link to the folder from a path that has no spaces.
// Probes: build.quoted-include-path

// Before
cl_int build(cl_program program, const char* folder) {
  char options[4096];
  if ((size_t)snprintf(options, sizeof options, "-I \"%s\"", folder) >= sizeof options) return CL_INVALID_VALUE;
  return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

// After
int symlink(const char* target, const char* link);  // From POSIX, in <unistd.h>.

// `folder` is absolute. `link` is a new path without spaces, in a folder that only this user can write to.
cl_int build(cl_program program, const char* folder, const char* link) {
  char options[4096];
  if ((size_t)snprintf(options, sizeof options, "-I %s", link) >= sizeof options) return CL_INVALID_VALUE;
  if (symlink(folder, link) != 0) return CL_INVALID_VALUE;
  const cl_int error = clBuildProgram(program, 0, NULL, options, NULL, NULL);
  remove(link);
  return error;
}
