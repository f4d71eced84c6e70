// What a trace says of its kernel.
#pragma once

#include "launch.hpp"
#include "script.hpp"

namespace clq {

// The source of the last program that was made from any.
std::string last_source(const Trace& trace);

// "global 64 x 64, local 8 x 8". Empty if nothing was launched.
std::string last_launch_size(const Trace& trace);

// Nothing unless the script is one build, at most one launch on buffers and values, and a check that a launch can make.
std::optional<Launch> launch_of(const Script& script, const Probe& probe, const CaseId& id);

}  // namespace clq
