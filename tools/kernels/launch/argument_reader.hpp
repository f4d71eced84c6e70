#pragma once

#include "launch.hpp"

namespace clq {

enum class Direction { in, out };

// Reads what follows `arg_in:` or `arg_out:`. Data files are in `folder`. Throws InputError, which names no place.
LaunchArgument parse_argument(std::string_view text, Direction direction, const std::filesystem::path& folder);

}  // namespace clq
