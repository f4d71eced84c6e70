// The one comparator: how a result differs from an earlier one. A gate and `diff` differ only in what they call it.
#pragma once

#include "model.hpp"

namespace clq {

// A result, with its probe as its own matrix describes it. Null where the probe was not run.
struct Measured {
  const Result* result = nullptr;
  const Probe* probe = nullptr;
};

// Case by case, or by status where either is a finding from before there were cases. The worst comes first.
std::vector<Difference> compare(Measured before, Measured after);

enum class Change { regressed, fixed, no_longer_run, changed, newly_run };
constexpr auto spellings(Change) { return std::array{"regressed", "fixed", "no_longer_run", "changed", "newly_run"}; }

// As `diff` names a shift.
Change change_of(Shift shift);

// As a gate names it.
Standing standing_of(Shift shift);

constexpr bool is_difference(Standing standing) { return standing != Standing::known && standing != Standing::flaky; }

// Whether a result, with its standing and differences if it has a baseline, turns a gate red. With `fail_on`, the
// findings of that impact and graver ones do, quirks too, and so does whatever may hide one.
bool is_red(const Result& result, std::optional<Impact> fail_on);

}  // namespace clq
