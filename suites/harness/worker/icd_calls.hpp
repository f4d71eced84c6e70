// What Khronos' loader does for an application, for one driver.
#pragma once

#include <optional>

#include "calls.hpp"

namespace clq {

// Functions that pass each call to the table of its first object. Nothing if the library is no installable driver.
std::optional<hooks::Api> calls_through_objects(const hooks::Api& exported);

}  // namespace clq
