// Turns attempts at a probe into the cell that a matrix shows.
#pragma once

#include "attempt.hpp"

namespace clq {

// Each case has its gravest result, and is flaky where the runs disagree. Impacts are derived here.
Result cell_of(const ProbeEntry& entry, const std::vector<Attempt>& runs);

// An attempt in a line: what went wrong first, how many cases failed, and the probe's notes.
std::string account_of(const Attempt& attempt);

// The attempt without the findings that a cell has already.
Attempt beyond(Attempt attempt, const Result& cell);

}  // namespace clq
