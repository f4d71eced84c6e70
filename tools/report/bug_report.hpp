// report.md: one finding, with what its driver's vendor needs in order to act.
#pragma once

#include <functional>

#include "findings.hpp"
#include "reproducer.hpp"

namespace clq {

// Every release's reports have this heading, which tells them from a user's own files.
inline constexpr std::string_view report_mark = "\n## Driver and system\n";

// What a report tells beyond its matrix.
struct ReportSources {
  std::string history;                      // Why the probe exists.
  const Probe* current = nullptr;           // As this release has it.
  std::function<const Table&()> installed;  // Asked only if no other driver of the matrix passes.
};

std::string bug_report(const Table& table, const Finding& finding, const Reproducer& reproducer,
                       const ReportSources& sources);

}  // namespace clq
