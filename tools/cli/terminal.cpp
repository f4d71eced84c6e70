#include "terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "driver_identity.hpp"
#include "installation.hpp"
#include "phrases.hpp"
#include "requirements.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";
constexpr size_t max_detail = 300;

size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string column_text(const Matrix& matrix, const Device& device, const std::vector<Baseline>* baselines) {
  std::map<Status, int> counts;
  std::map<std::string, std::vector<const Result*>> blocked_by_cause;
  std::string cells;
  const auto add_cell = [&](const Result& result) {
    const auto has_it = [&](const Probe& probe) { return probe.id == result.probe; };
    cells += cell_text(result, *std::find_if(matrix.probes.begin(), matrix.probes.end(), has_it));
  };
  for (const auto& result : matrix.results) {
    if (result.device != device.id) continue;
    ++counts[result.status];
    if (result.status == Status::blocked) {
      blocked_by_cause[result.detail].push_back(&result);
    } else if (is_finding(result.status) || is_red(result)) {
      add_cell(result);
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
  const std::string title = fmt::format("{} {} on {}{}", identify(device).title, identify(device).version.text,
                                        device.name, device.emulated ? " [emulated]" : "");
  const std::string settings = device.settings.empty() ? "" : "  settings: " + settings_phrase(device) + "\n";
  return fmt::format("\n{}\n  {}\n{}{}{}", one_line(title), fmt::join(tally, ", "), settings,
                     baselines ? baseline_line(matrix, device, *baselines) : "", cells);
}

}  // namespace

Progress::Progress(size_t done, size_t total) : done_(done), total_(total), on_terminal_(isatty(STDOUT_FILENO)) {}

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
                                 terminal_width() - 1)
                   : fmt::format("{} {:7} {}\n", count, name_of(result.status), cell);
  std::fputs(line.c_str(), stdout);
  std::fflush(stdout);
}

std::string driver_error_line(const DriverError& error) {
  return fmt::format("clquirks: the driver {} could not be listed: {}\n", one_line(error.driver),
                     one_line(error.detail));
}

void print_driver_trouble(const Inventory& inventory) {
  for (const auto& error : inventory.errors) fmt::print(stderr, "{}", driver_error_line(error));
  for (const auto& note : inventory.notes) fmt::print(stderr, "clquirks: {}\n", one_line(note));
}

std::string requirements_text(const std::vector<std::string>& required, const std::vector<Device>& usable) {
  std::string text;
  for (const auto& requirement : required) {
    const Device* device = device_meeting(usable, requirement);
    if (device)
      text +=
          one_line(fmt::format("The requirement '{}' is met by {} ({}).", requirement, device->name, device->id.text)) +
          "\n";
  }
  return text;
}

std::string baseline_line(const Matrix& matrix, const Device& device, const std::vector<Baseline>& baselines) {
  const Baseline* baseline = baseline_for(device, baselines);
  if (!baseline) return "  no baseline matches, so any fail, crash, timeout, blocked or flaky finding is red\n";
  const size_t accepted = std::count_if(matrix.results.begin(), matrix.results.end(), [&](const Result& result) {
    return result.device == device.id && is_finding(result.status) && !is_red(result);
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
  if (!result.detail.empty()) text += "\n           " + shorten(one_line(result.detail), max_detail);
  if (!result.sequence.empty()) text += "\n           to run its sequence: " + sequence_command(result);
  if (result.workaround) {
    text += fmt::format("\n           workaround {}: {}", name_of(*result.workaround), probe.workaround.value_or(""));
  }
  return text + "\n";
}

std::string summary_text(const Matrix& matrix, const std::vector<Baseline>* baselines) {
  std::string text;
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
    if (access(folder.c_str(), W_OK) == 0) return command + word(folder);
  }
  return command + "baselines\nThen name that folder in CLQUIRKS_BASELINE or --baseline.";
}

}  // namespace clq
