// Finds out which fixes a device needs by trying them, once for each build of its driver.
#pragma once

#include "drivers.hpp"

namespace clq {

// The devices that a program started from here would see.
Inventory devices_for_program(const Supervision& supervision);

// The probes that have fixes, on this device: as remembered, or else run now.
Matrix trial_of_fixes(const Target& target, const Supervision& supervision);

// Those that mended a finding, and that no other finding rules out.
std::vector<FixId> proven_fixes(const Matrix& trial);

// By their own names, or their probes' ids. Throws InputError for a pattern that matches none.
std::vector<FixId> fixes_matching(const std::vector<std::string>& patterns);

}  // namespace clq
