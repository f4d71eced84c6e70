// Tells the hooks what to do, and puts the stand-in for the OpenCL loader in front of a program.
#pragma once

#include "hook_messages.hpp"
#include "process.hpp"

namespace clq {

// Both throw InputError. The plan is left in `folder`.
void add_hook_plan(Command& command, HookPlan plan, const std::filesystem::path& folder);
void add_stand_in(Command& command);

}  // namespace clq
