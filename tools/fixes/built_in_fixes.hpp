// The fixes of built-in functions, as OpenCL C. The header that teams include and `exec` have the same definitions.
#pragma once

#include <functional>

#include "hook_messages.hpp"

namespace clq {

std::vector<BuiltInFix> built_in_fixes();

// A fix is on if the macro of one of its probes is.
std::string kernel_header(const std::function<std::string(const ProbeId&)>& macro_of);

}  // namespace clq
