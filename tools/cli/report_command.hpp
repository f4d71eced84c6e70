#pragma once

#include <filesystem>

#include "errors.hpp"
#include "model.hpp"

namespace clq {

struct ReportOptions {
  std::string matrix;
  std::optional<ProbeId> probe;  // Nothing stands for all of the device's findings.
  std::optional<CaseId> only_case;
  std::string device;
  std::vector<std::string> drivers;
  std::vector<std::filesystem::path> kernels;
  std::optional<double> timeout;
  std::string out;
};

ExitCode report_command(const ReportOptions& options);

}  // namespace clq
