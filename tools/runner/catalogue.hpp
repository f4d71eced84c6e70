// The worker's probes, and a choice among them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "protocol.hpp"

namespace clq {

// Every probe and measurement, sorted by id, with the launches in these files and folders. Loads no driver.
std::vector<ProbeEntry> read_catalogue(const std::vector<std::filesystem::path>& kernels = {});

// The probes as a matrix shows them: without the measurements.
std::vector<Probe> described_probes(const std::vector<ProbeEntry>& entries);

// The ICD loader that a worker gets, as any application started from here would.
std::filesystem::path loader_file();

struct Shard {
  size_t number = 1;  // From 1.
  size_t count = 1;
};

struct Selection {
  std::vector<Suite> suites;
  std::vector<std::string> patterns;  // Shell globs over ids.
  std::vector<std::string> excluded;  // Likewise.
  std::vector<std::string> cases;     // Shell globs over the ids of cases.
  bool thorough = false;
  Shard shard;
};

// Launches that were named are run: beside the suites and probes that are chosen, unless a pattern chooses among them.
Selection with_launches(Selection selection, const std::vector<ProbeEntry>& catalogue);

struct ChosenProbe : ProbeEntry {
  std::vector<CaseId> asked;  // None stands for its default cases.
  bool thorough = false;
};

inline bool owns_setup(const ProbeEntry& entry) { return entry.role == Role::opening || entry.role == Role::setup; }

// The probes that fit every part of the selection that is given, and those that own set-up faults.
// They are in the order to run them in, which is the same in every selection, so that a sequence can be run again.
// Throws InputError for a pattern that matches nothing.
std::vector<ChosenProbe> select(const std::vector<ProbeEntry>& catalogue, const Selection& selection);

}  // namespace clq
