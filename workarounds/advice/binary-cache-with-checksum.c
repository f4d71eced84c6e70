// Store a checksum and the driver's version with each cached binary, and build from source if either differs.
// Probes: build.truncated-binary-refused build.foreign-binary-refused

// Before
typedef struct {
  const unsigned char* bytes;
  size_t size;
} Cached;

// The caller builds the program that this returns.
cl_program load(cl_context context, cl_device_id device, Cached cached, const char* source, cl_int* error) {
  cl_program program = clCreateProgramWithBinary(context, 1, &device, &cached.size, &cached.bytes, NULL, error);
  return program ? program : clCreateProgramWithSource(context, 1, &source, NULL, error);
}

// After
typedef struct {
  const unsigned char* bytes;
  size_t size;
  cl_ulong checksum;   // checksum_of the binary when it was saved.
  const char* driver;  // CL_DRIVER_VERSION when it was saved.
} Cached;

// FNV-1a detects accidents. It is no defence against someone who can write to the cache.
cl_ulong checksum_of(const unsigned char* bytes, size_t size) {
  cl_ulong hash = 0xcbf29ce484222325u;
  for (size_t i = 0; i < size; ++i) hash = (hash ^ bytes[i]) * 0x100000001b3u;
  return hash;
}

// The caller builds the program that this returns.
cl_program load(cl_context context, cl_device_id device, Cached cached, const char* source, cl_int* error) {
  char driver[256];
  cl_program program = NULL;
  // A driver may crash on a bad binary instead of refusing it, so it must not be shown one.
  if (clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof driver, driver, NULL) == CL_SUCCESS &&
      strcmp(driver, cached.driver) == 0 && checksum_of(cached.bytes, cached.size) == cached.checksum) {
    program = clCreateProgramWithBinary(context, 1, &device, &cached.size, &cached.bytes, NULL, error);
  }
  return program ? program : clCreateProgramWithSource(context, 1, &source, NULL, error);
}
