/* Older C++ bindings ask for the framework's header, which ends at OpenCL 1.2. They get Khronos' in its place. */
#include <CL/opencl.h>
