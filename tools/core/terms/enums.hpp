// The closed sets of words that probes and matrices share, and their spellings.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "version.hpp"

namespace clq {

enum class Status { pass, quirk, fail, crash, timeout, skip, blocked };
enum class Suite { build, images, queues, limits, simulation, kernels };  // The last holds users' own launches.
enum class Kind { conformance, portability };
enum class WorkaroundResult { works, fails };

// How a trigger or one of its cases uses OpenCL. All but the first may lawfully spoil their process. Controls are
// valid.
enum class Use {
  valid,
  spoiling,  // Valid, though the specification promises nothing of the context afterwards: a command is made to fail.
  invalid,
};

// What a finding does to a valid program, gravest first.
enum class Impact { wrong_result, crash, refusal, misreport, minor, invalid_call };

// How the fault that a probe looks for shows itself.
enum class Symptom { wrong_answer, crash, hang };

// When and how the runner starts a probe.
enum class Role {
  ordinary,
  opening,      // First on every device, with no context or queue made for it. A finding blocks the column.
  setup,        // Next, in every selection and shard. A finding blocks the column.
  teardown,     // Alone, in a process that exits normally.
  measurement,  // Records figures and has no cell.
};

// How a status stands to its baseline. `changed` is any other difference, such as a pass that became a skip.
enum class Standing { known, newly_found, fixed, flaky, changed };

// What has happened to a probe or a case since an earlier result.
enum class Shift {
  found,            // It passed, and has a finding.
  uncovered,        // It had no verdict, and has a finding.
  graver,           // Its impact is graver, or a quirk became a violation.
  workaround_lost,  // The workaround worked, and fails.
  altered,          // It has a finding of another status, which is no graver.
  milder,           // Its impact is milder.
  fixed,
  not_seen,    // A flaky finding did not show.
  blocked,     // It passed, and is blocked.
  lost,        // It had a verdict, and has none.
  gained,      // It had no verdict, and passes.
  stalled,     // It still has no verdict, for another reason.
  incidental,  // Only its flakiness or its workaround differs, and not for the worse.
};

constexpr auto spellings(Shift) {
  return std::array{"found",    "uncovered", "graver", "workaround-lost", "altered", "milder",    "fixed",
                    "not-seen", "blocked",   "lost",   "gained",          "stalled", "incidental"};
}
constexpr auto spellings(Status) { return std::array{"pass", "quirk", "fail", "crash", "timeout", "skip", "blocked"}; }
constexpr auto spellings(Suite) { return std::array{"build", "images", "queues", "limits", "simulation", "kernels"}; }
constexpr auto spellings(Kind) { return std::array{"conformance", "portability"}; }
constexpr auto spellings(WorkaroundResult) { return std::array{"works", "fails"}; }
constexpr auto spellings(Use) { return std::array{"valid", "spoiling", "invalid"}; }
constexpr auto spellings(Impact) {
  return std::array{"wrong-result", "crash", "refusal", "misreport", "minor", "invalid-call"};
}
constexpr auto spellings(Symptom) { return std::array{"wrong-answer", "crash", "hang"}; }
constexpr auto spellings(Role) { return std::array{"ordinary", "opening", "setup", "teardown", "measurement"}; }
constexpr auto spellings(Standing) { return std::array{"known", "new", "fixed", "flaky", "changed"}; }

template <class E>
concept SpelledEnum = requires(E value) {
  spellings(value);
};

template <SpelledEnum E>
constexpr std::string_view name_of(E value) {
  return spellings(value).at(static_cast<size_t>(value));
}

template <SpelledEnum E>
constexpr std::optional<E> parse_enum(std::string_view word) {
  const auto words = spellings(E{});
  for (size_t i = 0; i < words.size(); ++i) {
    if (word == words[i]) return static_cast<E>(i);
  }
  return std::nullopt;
}

// A probe's kind on a device that claims this version of OpenCL.
constexpr Kind kind_on(Version claimed, Kind declared, std::optional<Version> required_from) {
  return required_from && claimed >= *required_from ? Kind::conformance : declared;
}

constexpr bool is_wrong_answer(Status status) { return status == Status::quirk || status == Status::fail; }

constexpr bool is_finding(Status status) {
  return is_wrong_answer(status) || status == Status::crash || status == Status::timeout;
}

// Zero is the gravest.
constexpr std::ptrdiff_t gravity_rank(Status status) {
  constexpr std::array order{Status::crash,   Status::timeout, Status::fail, Status::quirk,
                             Status::blocked, Status::pass,    Status::skip};
  return std::find(order.begin(), order.end(), status) - order.begin();
}

}  // namespace clq
