// What a set of matrices says about any device.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model.hpp"

namespace clq {

enum class Verdict { unknown, unaffected, affected };
constexpr auto spellings(Verdict) { return std::array{"unknown", "unaffected", "affected"}; }

// What an answer rests on. docs/workarounds.md describes each.
enum class Match {
  figures,
  same_build,
  same_release,
  same_strings,
  other_model,
  between_releases,
  nearest_release,
  conflict,
  no_verdict,
  other_releases,
  none,
  emulated
};
constexpr auto spellings(Match) {
  return std::array{
      "figures",         "same-build", "same-release", "same-strings",   "other-model", "between-releases",
      "nearest-release", "conflict",   "no-verdict",   "other-releases", "none",        "emulated"};
}

// What to do where nothing that was measured gives an answer.
enum class IfUnknown { nearest, on, off };
constexpr auto spellings(IfUnknown) { return std::array{"nearest", "on", "off"}; }

// Its pointers last as long as the Knowledge does.
struct Evidence {
  const Device* device;
  const Result* result;
  const Probe* probe = nullptr;  // As the matrix of that run has it, if a workaround was tried.
};

struct Answer {
  const Probe* probe;
  Verdict verdict = Verdict::unknown;
  Match match = Match::none;
  bool inferred = false;
  bool switch_on = false;        // The workaround.
  std::optional<Impact> impact;  // Where it is affected: the gravest that its evidence had.
  std::vector<Evidence> evidence;
  std::map<std::string, std::uint64_t> figures;  // Those that it was read from.
};

// A real device of one matrix.
struct MeasuredColumn {
  const Device* device;
  std::vector<const Result*> results;            // For each probe, the most telling of its results, or null.
  std::map<const Result*, const Probe*> probes;  // Of those with a workaround, as their own matrix has them.
  std::string cells;                             // The same as clquirks_cell values.
};

class Knowledge {
 public:
  // Knows of the matrices' probes, and of those in `catalogue`, whose wording it prefers.
  explicit Knowledge(std::vector<Matrix> matrices, std::vector<Probe> catalogue = {});
  Knowledge(const Knowledge&) = delete;
  Knowledge& operator=(const Knowledge&) = delete;

  const std::vector<Matrix>& matrices() const { return matrices_; }
  const std::vector<const Probe*>& probes() const { return probes_; }  // By id.
  const std::vector<MeasuredColumn>& columns() const { return columns_; }

  // One for each probe.
  std::vector<Answer> answers_for(const Device& device, IfUnknown if_unknown = IfUnknown::nearest) const;

 private:
  std::vector<Matrix> matrices_;
  std::vector<Probe> catalogue_;
  std::vector<const Probe*> probes_;
  std::vector<MeasuredColumn> columns_;
};

// The probe's name in `--defines` and in the header: CLQUIRKS_LIMITS_LARGE_MATRIX.
std::string macro_name(const ProbeId& probe);

}  // namespace clq
