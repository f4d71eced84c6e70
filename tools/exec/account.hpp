// What `exec` says when its program has ended.
#pragma once

#include <filesystem>

#include "hook_messages.hpp"
#include "knowledge.hpp"

namespace clq {

// A line that a dying program has cut short is left out.
std::vector<HookNote> read_hook_notes(const std::filesystem::path& journal);

// Those of these devices on which the program made a context.
std::vector<Device> devices_used(const std::vector<HookNote>& notes, const std::vector<Device>& devices);

// The fixes that were used on each, and the known findings that the program touched and no fix mended.
std::string account_of_program(const std::vector<HookNote>& notes, const std::vector<Device>& used,
                               const HookPlan& plan, const Knowledge& knowledge);

}  // namespace clq
