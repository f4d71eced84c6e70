// What a run prints. Drivers' words reach the terminal only through `one_line`.
#pragma once

#include <filesystem>
#include <functional>

#include "baseline.hpp"

namespace clq {

// On a terminal, one line that is rewritten; in a log, a line for each cell.
class Progress {
 public:
  Progress(size_t done, size_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(const Result& result);

 private:
  size_t done_;
  size_t total_;
  size_t findings_ = 0;
  bool on_terminal_;
};

std::string driver_error_line(const DriverError& error);

// Gives the command that runs one cell again, or one case of it.
using RerunCommand = std::function<std::string(const Result&, const std::optional<CaseId>&)>;

// Each way in which a cell differs from its baseline: what that had, what was seen, and the command that reruns it.
std::string differences_text(const Result& result, const RerunCommand& rerun);

// Which baseline judges the device, and how many of the matrix's findings it accepted.
std::string baseline_line(const Matrix& matrix, const Device& device, const std::vector<Baseline>& baselines);

// One cell: its status, impact and standing, expected and observed, and the workaround.
std::string cell_text(const Result& result, const Probe& probe);

// The differences from the baselines, and then each device's counts and findings, gravest first. `baselines` is null if
// none were asked for.
std::string summary_text(const Matrix& matrix, const std::vector<Baseline>* baselines, const RerunCommand& rerun);

// Where the four files are.
std::string location_line(const std::filesystem::path& out);

// The command that accepts a matrix's differences from its baselines.
std::string baseline_update_command(const std::filesystem::path& out,
                                    const std::optional<std::filesystem::path>& baselines);

}  // namespace clq
