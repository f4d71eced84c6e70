// What a driver is expected to give, kept apart from what it was seen to give.
#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "model.hpp"

namespace clq {

inline constexpr int baseline_format = 1;

struct ExpectedCase {
  Status status = Status::fail;
  Impact impact = Impact::wrong_result;
  bool flaky = false;  // A pass is then no difference.
  bool operator==(const ExpectedCase&) const = default;
};

struct Expectation {
  Status status = Status::pass;
  bool flaky = false;  // Likewise, for all its cases.
  std::string reason;
  std::optional<WorkaroundResult> workaround;
  std::map<std::string, ExpectedCase> cases;  // Those with a finding, by id. A finding with none gates by its status.
  bool operator==(const Expectation&) const = default;
};

struct BaselineEntry {
  Expectation usual;
  std::map<std::string, Expectation> instruction_sets;  // What holds instead on a processor that has one of these.

  const Expectation& on(const Device& device) const;
};

struct Baseline {
  std::filesystem::path file;
  Device device;  // Its instruction set is the one on which the usual expectations were recorded.
  std::map<ProbeId, BaselineEntry> probes;

  // Whether a finding is accepted by its status alone, as all were before there were cases.
  bool lacks_cases() const;
};

// Reads a file, or every .json file of a folder. Throws InputError.
std::vector<Baseline> read_baselines(const std::filesystem::path& path);

std::string baseline_text(const Baseline& baseline);

// The baseline of this driver or, failing that, of its nearest release. One from a CPU holds for every CPU; any other,
// for its own model only.
const Baseline* baseline_for(const Device& device, const std::vector<Baseline>& baselines);

// Sets the result's standing and differences. It has neither where it is as expected and unremarkable.
void judge(Result& result, const Probe& probe, const Device& device, const Baseline& baseline);

// Writes or updates one baseline for each driver of the matrix, and returns their files. Probes and cases that the
// matrix lacks keep their expectation, and a status that stays keeps its reason. Throws InputError.
std::vector<std::filesystem::path> update_baselines(const Matrix& matrix, const std::filesystem::path& folder);

}  // namespace clq
