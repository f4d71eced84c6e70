// What a driver is expected to give, kept apart from what it was seen to give.
#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "model.hpp"

namespace clq {

inline constexpr int baseline_format = 1;

struct Expectation {
  Status status = Status::pass;
  bool flaky = false;  // A pass is then no difference.
  std::string reason;
};

struct Baseline {
  std::filesystem::path file;
  Device device;
  std::map<ProbeId, Expectation> probes;
};

// Reads a file, or every .json file of a folder. Throws InputError.
std::vector<Baseline> read_baselines(const std::filesystem::path& path);

// The baseline of this driver or, failing that, of its nearest earlier release, or else of its nearest other one. One
// from a CPU holds for every CPU unless it names an instruction set; any other, for its own model only.
const Baseline* baseline_for(const Device& device, const std::vector<Baseline>& baselines);

// Nothing where the result is as expected and unremarkable.
std::optional<Standing> standing_of(const Result& result, const Baseline& baseline);

// Whether a result, with its standing set if it has one, turns a gate red.
bool is_red(const Result& result);

// Writes or updates one baseline for each driver of the matrix, and returns their files. Probes that the matrix lacks
// keep their expectation, and a status that stays keeps its reason. Throws InputError.
std::vector<std::filesystem::path> update_baselines(const Matrix& matrix, const std::filesystem::path& folder);

}  // namespace clq
