// Gets a result for each case of a probe, in as many processes as that takes.
#pragma once

#include <functional>

#include "attempt.hpp"

namespace clq {

// What one pass over a probe's cases may cost. The cases that are left then are skips, which say so.
inline constexpr size_t most_hangs = 3;
inline constexpr size_t most_processes = 64;

// Does a job in a new process.
using RunAlone = std::function<Attempt(const Job&)>;

// A case that ends its process costs only itself. A fault outside the cases is traced by splitting them, and is
// `whole_case`'s if no part shows it.
Attempt run_all_cases(const Job& job, const RunAlone& run_alone);

// A case that was given up has had no chance to show its fault again, so the one that another process saw stands.
void fill_given_up_cases(Attempt& alone, const Attempt& other);

}  // namespace clq
