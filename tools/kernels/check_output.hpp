// What `clquirks check` prints and writes.
#pragma once

#include "reduction.hpp"

namespace clq {

struct CheckReport {
  std::string file;
  UserKernel kernel;
  std::vector<DeviceCheck> checks;
  std::vector<DriverError> driver_errors;
  std::optional<Reduction> reduction;
};

std::string check_text(const CheckReport& report);

// These two are passed on, so they hold none of this machine's paths and names. The second is Markdown for a vendor.
std::string check_json(const CheckReport& report, const Scratch& scratch);
std::string reduction_report(const Reduction& reduction, const UserKernel& kernel, const Scratch& scratch);

}  // namespace clq
