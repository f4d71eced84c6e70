#include "terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "driver_identity.hpp"
#include "installation.hpp"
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
  return fmt::format("\n{}\n  {}\n{}{}", one_line(title), fmt::join(tally, ", "),
                     baselines ? baseline_line(device, *baselines) : "", cells);
}

}  // namespace

Progress::Progress(size_t done, size_t total) : done_(done), total_(total), on_terminal_(isatty(STDOUT_FILENO)) {}

Progress::~Progress() {
  if (on_terminal_) std::fputs(clear_line.data(), stdout);
}

void Progress::show(const Result& result) {
  findings_ += is_finding(result.status);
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
  for (const auto& driver : inventory.without_devices) {
    const bool is_mesa = contains_any_case(driver, "mesa") || contains_any_case(driver, "rusticl") ||
                         contains_any_case(driver, "clover");
    fmt::print(stderr, "clquirks: the driver {} lists no device{}\n", one_line(driver),
               is_mesa ? " (Mesa shows its CPU device under RUSTICL_ENABLE=llvmpipe or LP_CL=1)" : "");
  }
}

std::string baseline_line(const Device& device, const std::vector<Baseline>& baselines) {
  const Baseline* baseline = baseline_for(device, baselines);
  if (!baseline) return "  no baseline matches, so any fail, crash, timeout or blocked is red\n";
  const bool earlier = std::is_lt(compare_releases(identify(baseline->device), identify(device)));
  return fmt::format("  baseline: {}{}\n", one_line(baseline->file.string()),
                     earlier ? " (of the nearest earlier release)" : "");
}

std::string cell_text(const Result& result, const Probe& probe) {
  std::string text = fmt::format("  {:7}  {}", name_of(result.status), result.probe.text);
  if (result.baseline) text += fmt::format(" [{}]", name_of(*result.baseline));
  if (result.flaky && result.baseline != Standing::flaky) text += " [flaky]";
  if (result.inherited) text += " [inherited from PoCL]";
  if (!result.detail.empty()) text += "\n           " + shorten(one_line(result.detail), max_detail);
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
