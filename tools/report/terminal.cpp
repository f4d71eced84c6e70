#include "terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "case_results.hpp"
#include "console.hpp"
#include "driver_identity.hpp"
#include "files.hpp"
#include "installation.hpp"
#include "phrases.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";
constexpr size_t max_detail = 300;
constexpr size_t most_differences = 10;  // Of one cell.

std::vector<const Result*> gravest_first(const Matrix& matrix, const Device& device) {
  std::vector<const Result*> results;
  for (const Result& result : matrix.results) {
    if (result.device == device.id) results.push_back(&result);
  }
  std::stable_sort(results.begin(), results.end(), [](auto* a, auto* b) { return gravity_of(*a) < gravity_of(*b); });
  return results;
}

std::string title_of(const Device& device) {
  const DriverIdentity identity = identify(device);
  return one_line(fmt::format("{} {} on {}{}", identity.title, identity.version.text, device.name,
                              device.emulated ? " [emulated]" : ""));
}

std::string column_text(const Matrix& matrix, const Device& device, const std::vector<Baseline>* baselines) {
  std::map<Status, int> counts;
  std::map<std::string, std::vector<const Result*>> blocked_by_cause;
  std::string cells;
  const auto add_cell = [&](const Result& result) {
    const auto has_it = [&](const Probe& probe) { return probe.id == result.probe; };
    cells += cell_text(result, *std::find_if(matrix.probes.begin(), matrix.probes.end(), has_it));
  };
  Tally impacts;
  for (const Result* result : gravest_first(matrix, device)) {
    ++counts[result->status];
    if (result->impact) ++impacts.by_impact.at(static_cast<size_t>(*result->impact));
    if (result->status == Status::blocked) {
      blocked_by_cause[result->detail].push_back(result);
    } else if (is_finding(result->status)) {
      add_cell(*result);
    }
  }
  for (const auto& [cause, results] : blocked_by_cause) {
    if (results.size() == 1) {
      add_cell(*results.front());
    } else {
      cells += fmt::format("  blocked  {} probes: {}\n", results.size(), shorten(one_line(cause), max_detail));
    }
  }

  std::vector<std::string> tally;
  tally.reserve(counts.size());
  for (const auto& [status, count] : counts) tally.push_back(fmt::format("{} {}", count, name_of(status)));
  std::string text = fmt::format("\n{}\n  {}\n", title_of(device), fmt::join(tally, ", "));
  if (const auto phrase = impacts_phrase(impacts); !phrase.empty()) text += "  by impact: " + phrase + "\n";
  if (!device.settings.empty()) text += "  settings: " + settings_phrase(device) + "\n";
  return text + (baselines ? baseline_line(matrix, device, *baselines) : "") + cells;
}

}  // namespace

Progress::Progress(size_t done, size_t total) : done_(done), total_(total), on_terminal_(terminal_width()) {}

Progress::~Progress() {
  if (on_terminal_) std::fputs(clear_line.data(), stdout);
}

void Progress::show(const Result& result) {
  findings_ += is_finding(result.status);
  if (!result.sequence.empty()) return;
  const std::string count = fmt::format("[{}/{}]", ++done_, total_);
  const std::string cell = fmt::format("{} on {}", result.probe.text, result.device.text);
  const std::string line =
      on_terminal_ ? fmt::format("{}{:.{}}", clear_line, fmt::format("{} findings: {}; {}", count, findings_, cell),
                                 terminal_width().value_or(1) - 1)
                   : fmt::format("{} {:7} {}\n", count, name_of(result.status), cell);
  std::fputs(line.c_str(), stdout);
  std::fflush(stdout);
}

std::string driver_error_line(const DriverError& error) {
  return fmt::format("clquirks: the driver {} could not be listed: {}\n", one_line(error.driver),
                     one_line(error.detail));
}

std::string differences_text(const Result& result, const RerunCommand& rerun) {
  std::string text;
  const size_t shown = std::min(result.differences.size(), most_differences);
  for (const Difference& difference : std::span(result.differences).first(shown)) {
    text += fmt::format("  {:7}  {}{}{}\n", name_of(standing_of(difference.shift)), result.probe.text,
                        difference.in_case ? ", case " : ": ", difference_phrase(difference));
    const CaseResult* finding = difference.in_case ? find_case(result.cases, *difference.in_case) : nullptr;
    std::string seen = difference.in_case ? "" : result.detail;
    if (finding) seen = account_of(*finding);
    if (difference.shift == Shift::workaround_lost) seen = result.workaround_detail;
    if (!seen.empty()) text += fmt::format("           {}\n", shorten(one_line(seen), max_detail));
    text += fmt::format("           {}\n",
                        result.sequence.empty() ? rerun(result, difference.in_case) : sequence_command(result));
  }
  if (shown < result.differences.size()) {
    text += fmt::format("           and {} more of its cases, which matrix.json names\n",
                        result.differences.size() - shown);
  }
  return text;
}

std::string baseline_line(const Matrix& matrix, const Device& device, const std::vector<Baseline>& baselines) {
  const Baseline* baseline = baseline_for(device, baselines);
  if (!baseline) return "  no baseline matches, so any fail, crash, timeout, blocked or flaky finding is red\n";
  const size_t accepted = std::count_if(matrix.results.begin(), matrix.results.end(), [&](const Result& result) {
    return result.device == device.id && is_finding(result.status) && !is_red(result, {});
  });
  const auto order = compare_releases(identify(baseline->device), identify(device));
  std::string release;
  if (!std::is_eq(order) && baseline->device.driver_version != device.driver_version) release = " (of another release)";
  if (std::is_lt(order)) release = " (of the nearest earlier release)";
  if (std::is_gt(order)) release = " (of the nearest later release)";
  return fmt::format("  baseline: {}{} accepted {}\n", one_line(baseline->file.string()), release,
                     counted(accepted, "finding"));
}

std::string cell_text(const Result& result, const Probe& probe) {
  std::string text = fmt::format("  {:7}  {}", name_of(result.status), result.probe.text);
  if (result.baseline) text += fmt::format(" [{}]", name_of(*result.baseline));
  if (result.flaky && result.baseline != Standing::flaky) text += " [flaky]";
  if (result.inherited) text += " [inherited from PoCL]";
  if (result.impact) text += fmt::format(" ({})", name_of(*result.impact));
  if (!result.detail.empty()) text += "\n           " + shorten(one_line(result.detail), max_detail);
  if (is_partial(result, probe))
    text += fmt::format("\n           only the chosen cases ran: {} of {}", result.asked.size(), probe.cases.size());
  if (!result.sequence.empty()) text += "\n           to run its sequence: " + sequence_command(result);
  if (result.workaround) {
    text += fmt::format("\n           workaround {}: {}", name_of(*result.workaround), probe.workaround.value_or(""));
  }
  return text + "\n";
}

std::string summary_text(const Matrix& matrix, const std::vector<Baseline>* baselines, const RerunCommand& rerun) {
  std::string text;
  for (const auto& device : matrix.devices) {
    std::string differences;
    std::set<std::string> obstacles;
    for (const Result* result : gravest_first(matrix, device)) {
      if (result->differences.empty()) continue;
      // One obstacle may block every probe, and is shown once.
      if (result->status == Status::blocked && !obstacles.insert(result->detail).second) continue;
      differences += differences_text(*result, rerun);
    }
    if (!differences.empty())
      text += fmt::format("\nDifferences from the baseline of {}\n{}", title_of(device), differences);
  }
  for (const auto& device : matrix.devices) text += column_text(matrix, device, baselines);
  return text;
}

std::string location_line(const std::filesystem::path& out) {
  return fmt::format("\nThe matrix is in {}, with matrix.json, matrix.md and junit.xml beside it.\n",
                     one_line(absolute(out / "matrix.html").string()));
}

std::string baseline_update_command(const std::filesystem::path& out,
                                    const std::optional<std::filesystem::path>& baselines) {
  const auto word = [](const std::filesystem::path& path) {
    return shell_quote(std::filesystem::weakly_canonical(path).string());
  };
  const auto command = fmt::format("{} baseline {} --out ", word(this_program()), word(out / "matrix.json"));
  if (baselines) {
    const auto folder = is_directory(*baselines) ? *baselines : absolute(*baselines).parent_path();
    if (is_writable(folder)) return command + word(folder);
  }
  return command + "baselines\nThen name that folder in CLQUIRKS_BASELINE or --baseline.";
}

}  // namespace clq
