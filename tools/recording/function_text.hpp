// Prints a script as the body of a C++ function that has a `device`, and returns whether that is healthy.
#pragma once

#include "script.hpp"

namespace clq {

// Throws Unrecordable if the data would swamp the calls.
std::string function_body(const Script& script);

}  // namespace clq
