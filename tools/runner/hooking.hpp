// Puts the stand-in for the OpenCL loader in front of a program.
#pragma once

#include "hook_messages.hpp"
#include "process.hpp"

namespace clq {

// The plan is left in `folder`. Throws InputError.
void add_hooks(Command& command, HookPlan plan, const std::filesystem::path& folder);

}  // namespace clq
