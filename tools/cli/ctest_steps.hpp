// The commands that cmake/ctest/Suites.cmake makes its tests of, in the order they run.
#pragma once

#include "ctest_session.hpp"

namespace clq::ctest {

// Prints a line `device ID LOCK` for each device and `probe ID SUITE` for each probe. Writes no file.
ExitCode discover();

// Lists the devices again and starts a session. Fails only for bad input.
ExitCode begin(const std::filesystem::path& usual_baselines);

// Red if a driver did not load, or a device that is needed is not there.
ExitCode judge_drivers();

ExitCode make_reference();

// Passes whatever it finds: each cell has a test of its own.
ExitCode run_batch(const Batch& batch);

ExitCode judge_cell(const Batch& batch, const ProbeId& probe);

// Writes the matrix. Red if the run as a whole is: it is incomplete, say, or nothing ran.
ExitCode finish();

// Prints what `finish` had to say, since ctest hides the output of a test that passes.
ExitCode print_summary();

}  // namespace clq::ctest
