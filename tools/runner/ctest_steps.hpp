// The commands that cmake/ctest/Suites.cmake makes its tests of, in the order they run. ctest may repeat any of them,
// and stop after any.
#pragma once

#include "ctest_session.hpp"

namespace clq::ctest {

// Prints a line `device NAME cpu|other` for each device and `probe ID` for each probe. A device that is needed and
// missing has a line too, so that its tests are red and not absent.
ExitCode discover();

// Notes that ctest has selected a test of this probe.
ExitCode choose(const ProbeId& probe);

// Lists the devices again, and takes the output folder. Fails only for bad input.
ExitCode begin(const std::filesystem::path& usual_baselines);

// Red if a driver did not load, or a device that is needed is not there.
ExitCode judge_drivers();

// The first test of a suite on a device runs all that is chosen of it, and the others report their cells.
ExitCode judge_cell(const CellName& cell);

// Red if the run as a whole is: it is incomplete, say, or met a fault that no test has reported.
ExitCode finish();

// Prints the findings and the matrix's place, since ctest hides the output of a test that passes.
ExitCode print_summary();

}  // namespace clq::ctest
