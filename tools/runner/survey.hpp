// A run's matrix, as it is put together and judged. `clquirks run` does that at once, and CTest a suite at a time.
#pragma once

#include "baseline.hpp"
#include "run_options.hpp"
#include "sweep.hpp"

namespace clq {

// Lists the drivers, and keeps the devices that the options choose.
Inventory chosen_devices(const RunOptions& options, const Supervision& supervision);

// On standard error: drivers that did not load, or have no device.
void print_driver_trouble(const Inventory& inventory);

struct Survey {
  // Reads the baselines that the options name. Throws InputError.
  explicit Survey(RunOptions run_options);

  Run& run() { return matrix.runs.front(); }
  const Run& run() const { return matrix.runs.front(); }

  // Makes a matrix with these devices, no cells and one run, which is not complete.
  void begin(const Inventory& inventory);

  // Adds cells and figures, and rows for `probes`. Where a cell is there already, the gravest result stands.
  void add(const std::vector<ProbeEntry>& catalogue, const std::vector<ChosenProbe>& probes, const Harvest& harvest);

  // Judges the cells and the run as they stand, and writes the four files. `asked` is all that the run was to run.
  void publish(const std::vector<ChosenProbe>& asked);

  // Sets the standing of a cell whose probe and device are in the matrix.
  void compare_with_baseline(Result& result) const;

  bool is_red(const Result& result) const;

  // Why there is nothing to run on, or a device that is needed is not there. Each of these is exit code 3.
  std::vector<std::string> missing_devices() const;

  // A line for each requirement that is met, which names the device.
  std::string requirements_text() const;

  // A cell with its differences and its baseline, for a test of its own.
  std::string verdict_text(const Result& result) const;

  // The differences, the findings, where the files are, and what to do next.
  std::string summary() const;

  RunOptions options;
  std::vector<Baseline> baselines;
  Matrix matrix;
  std::set<DeviceId> unusable;
  std::vector<Device> awaited;  // Of the run that this one resumes, those that have not come back.

 private:
  const Probe& probe_of(const Result& result) const;
  const Device& device_of(const Result& result) const;
  std::vector<Device> usable_devices() const;
  std::vector<std::string> idle_devices(const std::vector<ChosenProbe>& probes) const;
  std::string rerun_command(const Result& result, const std::optional<CaseId>& only) const;
  std::string advice() const;
};

}  // namespace clq
