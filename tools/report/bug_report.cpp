#include "bug_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "case_results.hpp"
#include "errors.hpp"
#include "escaping.hpp"
#include "installation.hpp"
#include "phrases.hpp"
#include "text.hpp"

namespace clq {
namespace {

using markdown::block;
using markdown::code;
using markdown::prose;

// The first few, and how many more there are.
std::vector<std::string> at_most(size_t limit, std::vector<std::string> items) {
  if (items.size() <= limit) return items;
  const size_t more = items.size() - limit;
  items.resize(limit);
  items.push_back(fmt::format("and {} more", more));
  return items;
}

std::string bullets(const std::vector<std::string>& items) {
  return "\n- " + joined(at_most(30, items), "\n- ") + "\n";
}

std::vector<const TableColumn*> matching_columns(const Table& table, const std::string& text) {
  std::vector<const TableColumn*> columns;
  for (const TableColumn& column : table.columns()) {
    const Device& device = *column.device;
    // One id may be the start of another, so a whole one settles it.
    if (lower_case(device.id.text) == lower_case(text)) return {&column};
    const auto names = {device.id.text, device.name, device.platform, device.driver_version, column.label};
    if (std::any_of(names.begin(), names.end(), [&](const auto& name) { return contains_any_case(name, text); })) {
      columns.push_back(&column);
    }
  }
  return columns;
}

std::string listed(const std::vector<const TableColumn*>& columns, size_t row) {
  std::vector<std::string> items;
  items.reserve(columns.size());
  for (const TableColumn* column : columns) {
    items.push_back(fmt::format("{} ({}{})", column->device->id.text, column->device->emulated ? "emulated, " : "",
                                status_word(column->cells[row])));
  }
  return items.empty() ? "none" : one_line(joined(at_most(12, items)));
}

class Report {
 public:
  Report(const Table& table, const Finding& finding)
      : table_(table),
        row_(finding.row),
        probe_(*table.rows()[row_]),
        column_(*finding.column),
        device_(*column_.device),
        cell_(column_.cells[row_]),
        result_(*cell_.results.front()),
        run_(table.run(result_.run)) {}

  std::string text() const {
    return opening() + system() + expected_and_observed() + specification() + reproduction() + workaround() +
           other_drivers();
  }

 private:
  std::string opening() const {
    const std::string subject = device_.emulated ? "Emulated, not a real driver" : prose(column_.driver);
    std::string text = fmt::format("# {}: {} in {}\n", subject, name_of(result_.status), code(probe_.id.text));
    if (device_.emulated) {
      text += fmt::format("\n> [!CAUTION]\n> **Do not send this to a vendor.** {}\n", emulation_notice);
      if (cell_.is_inherited()) {
        text += "> **This finding is inherited.** Run the real driver, and report it from that column.\n";
      }
      return text;
    }
    if (!device_.settings.empty()) {
      text += "\n> [!NOTE]\n> The driver ran with the settings below. A layer or a setting may be the cause.\n";
    }
    const Version claimed = parse_version(info_of<std::string>(device_, "CL_DEVICE_VERSION").value_or(""));
    const bool died = !is_wrong_answer(result_.status);
    if (result_.status == Status::quirk ||
        (died && kind_on(claimed, probe_.kind, probe_.required_from) == Kind::portability)) {
      return text +
             "\nThis is a portability finding, not a claim that the driver breaks the OpenCL specification. "
             "Applications break on it all the same.\n";
    }
    return text + "\nThis is a conformance finding: the OpenCL specification requires what the probe expects.\n";
  }

  std::string system() const {
    std::string text = "\n## Driver and system\n\n| Item | Value |\n|---|---|\n";
    const auto row = [&](std::string_view name, const std::string& value) {
      if (!value.empty()) text += fmt::format("| {} | {} |\n", name, code(value, 300));
    };
    row(device_.emulated ? "Emulated device" : "Device", device_.name);
    row("Device version", info_of<std::string>(device_, "CL_DEVICE_VERSION").value_or(""));
    row("Driver version", device_.driver_version);
    row("Platform", device_.platform);
    row("Platform version", device_.platform_version);
    row("Settings", settings_phrase(device_));
    row("Instruction set", device_.instruction_set);
    row("Operating system", run_.os);
    row("CPU", run_.cpu);
    row("ICD loader", run_.loader);
    row("Found by", "clquirks " + run_.suite_version);
    row("Flags", joined(run_.flags, " "));
    row("Date", run_.date);
    if (probe_.suite == Suite::simulation) row("Reference", run_.reference);
    return text;
  }

  std::string expected_and_observed() const {
    std::string text = fmt::format("\n## Expected and observed\n\n**Expected:** {}\n\n**Observed:** {}\n",
                                   prose(probe_.summary), name_of(result_.status));
    if (result_.impact) {
      text += fmt::format("\n**Impact:** {}. {}\n", name_of(*result_.impact), meaning_of(*result_.impact));
    }
    if (!result_.detail.empty()) text += "\n" + block(result_.detail, "text", 4000);
    if (result_.cases.size() > 1) text += "\nThe cases that failed, gravest first:\n" + bullets(failed_cases());
    for (const NotRun& group : result_.not_run) {
      text += fmt::format("\n{} did not run: {}.\n", counted(group.cases.size(), "case"), prose(group.reason));
    }
    if (!result_.log.empty()) text += "\nThe driver's log:\n\n" + block(result_.log, "text", 8000);
    if (cell_.is_flaky())
      text += "\nThe result is flaky: it changed between tries, so it may take several to see it.\n";
    if (cell_.has_conflict()) {
      std::vector<std::string> runs;
      for (const Result* result : cell_.results) {
        const Run& run = table_.run(result->run);
        runs.push_back(
            fmt::format("{}{} in the run {}, on {}", name_of(result->status),
                        result->workaround ? fmt::format(" (workaround {})", name_of(*result->workaround)) : "",
                        prose(run_name(run)), prose(run.os + "; " + run.cpu, 200)));
      }
      text += "\nRuns on this driver conflict:\n" + bullets(runs);
    }
    if (!run_.complete) text += "\nThe run that found this is incomplete: it stopped before its last probe.\n";
    if (cell_.onset.first_bad)
      text += fmt::format("\nAmong this driver's releases: {}.\n", prose(onset_phrase(cell_.onset)));
    if (!result_.pictures.empty()) {
      text += fmt::format("\nThis cell of matrix.html shows {}.\n", counted(result_.pictures.size(), "picture"));
    }
    return text;
  }

  std::vector<std::string> failed_cases() const {
    std::vector<std::string> lines;
    lines.reserve(result_.cases.size());
    for (const CaseResult& finding : result_.cases) {
      lines.push_back(fmt::format("{}: {}, {}. {}", code(finding.id.text), name_of(finding.status),
                                  name_of(finding.impact), markdown::code_in_list(account_of(finding), 600)));
    }
    return lines;
  }

  std::string specification() const {
    std::string text = fmt::format("\n## Specification\n\n**Section:** {}\n", markdown::source(probe_.spec));
    if (!probe_.rule.empty()) text += fmt::format("\n**In short:** {}\n", prose(probe_.rule, 2000));
    std::vector<std::string> reports;
    reports.reserve(probe_.reports.size());
    for (const std::string& report : probe_.reports) reports.push_back("See " + markdown::source(report));
    return text + (reports.empty() ? "" : "\nEarlier reports of this kind, on any driver:\n" + bullets(reports));
  }

  std::string reproduction() const {
    // With its platform, since two drivers may give a device one name.
    const std::string device = shell_quote(trim(one_line((device_.platform + ", " + device_.name).substr(0, 200))));
    const bool names_a_case = !result_.cases.empty() && result_.cases.front().id != whole_case;
    const std::string only = names_a_case ? "--case " + shell_quote(one_line(result_.cases.front().id.text)) + " " : "";
    std::string commands = "c++ -std=c++20 repro.cpp -lOpenCL -o repro\n./repro " + only + device + "\n";
    if (probe_.workaround) commands += "./repro --workaround " + only + device + "\n";
    std::string text =
        "\n## To reproduce\n\nrepro.cpp needs a C++20 compiler and the OpenCL C and C++ headers. It prints the device "
        "and what it observed, ends a hang by itself, and exits with 0 only if the device behaves as expected. "
        "Its argument is an index, or any text in a platform's or a device's name; without one it takes the first "
        "device. Without --case it runs the probe's usual cases.\n\n" +
        block(commands, "sh", 2000);
    if (!result_.sequence.empty()) {
      text +=
          "\nThe fault was met in the last of these probes, run in one process. repro.cpp only repeats a trivial "
          "kernel, and may not show it.\n\n" +
          block(sequence_command(result_), "sh", 30000);
    }
    if (probe_.risky) text += "\n**This probe may hang a GPU or exhaust its memory.** Save your work first.\n";
    if (run_.suite_version != suite_version()) {
      text += fmt::format("\nrepro.cpp is the probe as clquirks {} has it. The finding was made by version {}.\n",
                          suite_version(), code(run_.suite_version, 40));
    }
    return text;
  }

  std::string workaround() const {
    if (!probe_.workaround) return "\n## Workaround\n\nNone is known.\n";
    const auto outcome = cell_.workaround();
    std::string text =
        fmt::format("\n## Workaround\n\n**{} on this driver:** {}\n",
                    outcome ? fmt::format("It {}", name_of(*outcome)) : "Not tried", prose(*probe_.workaround, 2000));
    if (!probe_.workaround_code.empty()) text += "\n" + block(probe_.workaround_code, "cpp", 6000);
    if (!result_.workaround_detail.empty())
      text += "\nHow it failed:\n\n" + block(result_.workaround_detail, "text", 2000);
    return text;
  }

  // An emulated column is evidence of nothing, either way.
  std::string other_drivers() const {
    std::vector<std::string> passing;
    std::vector<std::string> affected;
    for (const TableColumn& other : table_.columns()) {
      const Cell& cell = other.cells[row_];
      if (&other == &column_ || other.device->emulated) continue;
      const std::string name = prose(other.driver) + " on " + code(other.model, 120);
      if (cell.is_clean_pass()) passing.push_back(name);
      if (cell.has_finding()) affected.push_back(fmt::format("{}: {}", name, name_of(cell.results.front()->status)));
    }
    return "\n## Other drivers\n\n" +
           (passing.empty() ? "No other driver in the matrix passes.\n" : "These pass:\n" + bullets(passing)) +
           (affected.empty() ? "" : "\nThese have a finding too:\n" + bullets(affected));
  }

  const Table& table_;
  size_t row_;
  const Probe& probe_;
  const TableColumn& column_;
  const Device& device_;
  const Cell& cell_;
  const Result& result_;  // The gravest.
  const Run& run_;
};

}  // namespace

Finding choose_finding(const Table& table, const ProbeId& probe, const std::string& device_text) {
  const auto row = table.row_of(probe);
  if (!row) throw InputError(fmt::format("the matrix has no probe {}", one_line(probe.text)));
  const auto columns = matching_columns(table, device_text);
  if (columns.empty()) {
    throw InputError(fmt::format("no device in the matrix matches '{}'; it has: {}", one_line(device_text),
                                 listed(matching_columns(table, ""), *row)));
  }
  auto affected = columns;
  std::erase_if(affected, [&](const TableColumn* column) { return !column->cells[*row].has_finding(); });
  if (affected.empty()) {
    throw InputError(fmt::format("{} has no finding to report on: {}", one_line(probe.text), listed(columns, *row)));
  }
  // An emulated column shares its names with the real driver under it, and emulated columns come last.
  if (!affected.front()->device->emulated)
    std::erase_if(affected, [](const TableColumn* c) { return c->device->emulated; });
  if (affected.size() > 1) {
    throw InputError(fmt::format("{} has a finding on {} devices; choose one with --device: {}", one_line(probe.text),
                                 affected.size(), listed(affected, *row)));
  }
  return {*row, affected.front()};
}

std::string bug_report(const Table& table, const Finding& finding) { return Report(table, finding).text(); }

}  // namespace clq
