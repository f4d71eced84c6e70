// What every output says, in the same words. All of it is plain text, which each output escapes for itself.
#pragma once

#include "table.hpp"

namespace clq {

inline constexpr std::string_view emulation_notice =
    "Emulated columns come from clquirks' own faulty driver, with faults planted on purpose, or from a run under an "
    "emulator such as Wine. They say nothing of any vendor's driver. A finding marked inherited was not planted: the "
    "real driver underneath has it too.";

inline constexpr std::string_view conformance_notice = "A clean matrix is not Khronos conformance.";

// "1 finding", "2 findings".
std::string counted(size_t count, std::string_view noun);

std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

// The first few, and how many more there are.
std::vector<std::string> at_most(size_t limit, std::vector<std::string> items);

// Why the matrix is not the whole story, whatever its cells say. One line each.
std::vector<std::string> alerts_of(const Table& table);

// Whether a runner or a shard never reported, or a run stopped early.
bool is_incomplete(const Table& table);

// The whole matrix in a sentence or two.
std::string headline_of(const Table& table);

// "3 findings, 2 with a proven fix". Only a tally with a pass can have "no findings".
std::string findings_phrase(const Tally& tally);

// "A valid program gets an error."
std::string_view meaning_of(Impact impact);

// "3 wrong-result, 1 minor", gravest first. Empty where no finding has an impact.
std::string impacts_phrase(const Tally& tally);

// "240 pass, 5 skip, 2 blocked": the cells that are no findings, and the counts of conflicts and differences.
std::string remainder_phrase(const Tally& tally);

// The status, or "not run".
std::string_view status_word(const Cell& cell);

// What qualifies a status: "workaround works", "impact: minor", "conflict with pass", "flaky", "inherited", "baseline:
// new".
std::vector<std::string> marks_of(const Cell& cell);

// "crash (workaround works, flaky)".
std::string verdict_of(const Cell& cell);

// "copy: pass -> quirk (refusal)".
std::string difference_phrase(const Difference& difference);

// "last good 5.0, first bad 6.0". Empty where the matrix has no other release to compare with.
std::string onset_phrase(const Onset& onset);

// "12.5 GB/s (12.1 to 12.9)".
std::string figure_phrase(const Figure& figure);

// The label, or the id of a run that has none.
std::string run_name(const Run& run);

// "OPENCL_LAYERS=x.so POCL_DEVICES=basic". Empty for a plain driver.
std::string settings_phrase(const Device& device);

// The command that runs a device finding's sequence again.
std::string sequence_command(const Result& result);

}  // namespace clq
