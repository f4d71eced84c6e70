// The table through which the worker makes every OpenCL call. It is filled at the first, from the system's loader or
// from the library that the runner names.
#pragma once

#include <string>

#include "library.hpp"

namespace clq {

// Throws LibraryError.
const Library& opencl_library();

// Whether that is the driver itself, with no loader before it.
bool is_opened_directly();

// `hooks::real()` then has a null for each call that the library lacks, and `hooks::dispatch()` has the fixes in front.
void fill_driver_table();

}  // namespace clq
