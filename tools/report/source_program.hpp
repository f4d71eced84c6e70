// repro.cpp for a case that cannot be recorded: the probe's file as it is written, and all that it includes.
#pragma once

#include "protocol.hpp"

namespace clq {

// Without --case the program runs `reported`, which is one of the probe's cases or `whole_case` for its usual ones.
std::string source_program(const ProbeEntry& entry, const CaseId& reported);

}  // namespace clq
