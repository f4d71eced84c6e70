// Each probe as a Catch2 test case, named by its id and tagged with its suite.
#pragma once

#include "case_running.hpp"

namespace clq {

// Runs the test case of the job's probe.
Outcome run_test_case(const Job& job, const Reporter& report);

// Catch2's own command line, on the first device that the loader shows: for use under a debugger.
int run_catch_command_line(int argc, char** argv);

}  // namespace clq
