#pragma once

#include <string>

#include "knowledge.hpp"

namespace clq {

// A C99 and C++11 header that answers for a cl_device_id as `knowledge` does.
std::string workarounds_header(const Knowledge& knowledge);

}  // namespace clq
