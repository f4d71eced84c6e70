/* The probes of clquirks_cl_compat.h get Khronos' header in place of the framework's too. */
#include <CL/cl.h>
