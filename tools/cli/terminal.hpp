// What a run prints. Drivers' words reach the terminal only through `one_line`.
#pragma once

#include <filesystem>

#include "baseline.hpp"
#include "drivers.hpp"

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

// On standard error: drivers that did not load, or have no device.
void print_driver_trouble(const Inventory& inventory);

// A line for each requirement that is met, which names the device.
std::string requirements_text(const std::vector<std::string>& required, const std::vector<Device>& usable);

// Which baseline judges the device, and how many of the matrix's findings it accepted.
std::string baseline_line(const Matrix& matrix, const Device& device, const std::vector<Baseline>& baselines);

// One cell: its status and standing, expected and observed, and the workaround.
std::string cell_text(const Result& result, const Probe& probe);

// Each device's counts and findings. `baselines` is null if none were asked for.
std::string summary_text(const Matrix& matrix, const std::vector<Baseline>* baselines);

// Where the four files are.
std::string location_line(const std::filesystem::path& out);

// The command that accepts a matrix's differences from its baselines.
std::string baseline_update_command(const std::filesystem::path& out,
                                    const std::optional<std::filesystem::path>& baselines);

}  // namespace clq
