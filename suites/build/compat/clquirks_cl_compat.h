/* Copyright (c) The clquirks authors. SPDX-License-Identifier: MIT */

/* Supplies the constants of OpenCL 1.1 to 3.0 that the system's headers lack. Include it in place of <CL/cl.h>, or
 * after it. It is C99 and C++, and leaves alone whatever the headers already define.
 *
 * It supplies no functions or types, and no CL_VERSION_x_y, since programs take those macros to mean that the
 * functions exist. A constant may still be passed only to a device whose version has it.
 */
#ifndef CLQUIRKS_CL_COMPAT_H
#define CLQUIRKS_CL_COMPAT_H

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include "clquirks_cl_compat_1.h"
#include "clquirks_cl_compat_2.h"
#include "clquirks_cl_compat_3.h"

#endif
