#pragma once

#include <cstddef>
#include <optional>

namespace clq {

// Makes the standard streams and files carry UTF-8 and line feeds as they are. Call it first.
void prepare_streams();

// In columns. Nothing if standard output is not a terminal.
std::optional<std::size_t> terminal_width();

}  // namespace clq
