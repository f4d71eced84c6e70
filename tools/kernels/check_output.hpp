// What `clquirks check` prints and writes.
#pragma once

#include "reduction.hpp"

namespace clq {

struct CheckReport {
  std::vector<FileCheck> files;
  std::vector<DriverError> driver_errors;
  std::optional<Reduction> reduction;
};

std::string check_text(const FileCheck& file, const std::vector<DriverError>& driver_errors);

// The counts, and the files that failed.
std::string check_summary(const std::vector<FileCheck>& files);

// These two are passed on, so they hold none of this machine's paths and names. The second is Markdown for a vendor.
std::string check_json(const CheckReport& report, const Scratch& scratch);
std::string reduction_report(const Reduction& reduction, const Scratch& scratch);

}  // namespace clq
