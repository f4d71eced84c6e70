// The steps of a run, which `clquirks run` takes at once and CTest takes one test at a time.
#pragma once

#include "baseline.hpp"
#include "commands.hpp"
#include "sweep.hpp"

namespace clq {

// The probes as a matrix shows them: with their workarounds' code, and without the measurements.
std::vector<Probe> described_probes(const std::vector<ProbeEntry>& entries);

// The flags that decide what a run's cells hold.
std::vector<std::string> recorded_flags(const RunOptions& options);

// None if the options name none. Throws InputError.
std::vector<Baseline> chosen_baselines(const RunOptions& options);

// The findings and skips that these baselines expect or, given none, that the installed ones do.
Foreseen foreseen_cells(const std::vector<Target>& targets, std::vector<Baseline> baselines);

// Lists the drivers, and keeps the devices that the options choose.
Inventory chosen_devices(const RunOptions& options, const Supervision& supervision);

// A matrix with one run, which is not complete, its devices and no cells.
Matrix empty_matrix(const RunOptions& options, const Inventory& inventory);

// Adds cells and figures to the matrix's one run, and rows for `probes`. Where a cell is there already, the gravest
// result stands.
void add_cells(Matrix& matrix, const std::vector<ProbeEntry>& catalogue, const std::vector<ProbeEntry>& probes,
               const Harvest& harvest);

// Sets the standing of each cell whose device has a baseline.
void compare_with_baselines(Matrix& matrix, const std::vector<Baseline>& baselines);

std::vector<Device> usable_devices(const Matrix& matrix, const std::set<DeviceId>& unusable);

// Why there is nothing to run on, or a required device is not there. Each of these is exit code 3.
std::vector<std::string> missing_devices(const RunOptions& options, const Matrix& matrix,
                                         const std::set<DeviceId>& unusable);

// A gate that has judged nothing, in all or on a required device, is not green.
std::vector<std::string> idle_devices(const RunOptions& options, const Matrix& matrix,
                                      const std::vector<ProbeEntry>& probes);

}  // namespace clq
