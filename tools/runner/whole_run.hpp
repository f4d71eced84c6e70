// `clquirks run`.
#pragma once

#include "errors.hpp"
#include "run_options.hpp"

namespace clq {

// Throws InputError for what the user can mend.
ExitCode run_command(RunOptions options);

// For a run that was refused: what an earlier one left in the folder must not pass for its results.
void disown_outputs(const std::filesystem::path& out);

}  // namespace clq
