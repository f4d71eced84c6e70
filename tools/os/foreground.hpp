// Runs the user's own program as a shell would. Only Linux has this, for `exec`.
#pragma once

#include <system_error>

#include "process.hpp"

namespace clq {

// It has our terminal and descriptors, gets the signals that are sent to us, and may leave processes behind.
// Throws std::system_error if it cannot be started.
Ending run_in_foreground(const Command& command);

// Ends this process in the same way.
[[noreturn]] void end_as(const Ending& ending);

}  // namespace clq
