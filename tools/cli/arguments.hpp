// The command line's grammar.
#pragma once

#include <CLI/CLI.hpp>

#include "errors.hpp"

namespace clq {

// Each adds its commands, which leave their exit code in `result` when they are chosen.
void add_running_commands(CLI::App& app, ExitCode& result);
void add_matrix_commands(CLI::App& app, ExitCode& result);

}  // namespace clq
