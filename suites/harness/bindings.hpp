// OpenCL-CLHPP, with every call traced. The order of these includes matters.
#pragma once

#include "api_versions.hpp"

#include <CL/opencl.h>

#include "traced_calls.hpp"

#include <CL/opencl.hpp>
