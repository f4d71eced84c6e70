#pragma once

#include <cstddef>
#include <optional>

namespace clq {

// In columns. Nothing if standard output is not a terminal.
std::optional<std::size_t> terminal_width();

}  // namespace clq
