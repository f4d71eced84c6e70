#include "check_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "installation.hpp"
#include "privacy.hpp"
#include "text.hpp"

namespace clq {
namespace {

using Row = std::vector<std::string>;

constexpr size_t max_log_lines = 30;

std::string table(const std::vector<Row>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) line += fmt::format("{:{}}", one_line(row[i]), widths[i] + 2);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

// Indented by four spaces, which in Markdown also keeps any text as it is.
std::string block(std::string_view text, size_t max_lines = SIZE_MAX) {
  const auto lines = split(text.substr(0, text.find_last_not_of(" \t\r\n") + 1), '\n');
  std::string shown;
  for (size_t i = 0; i < std::min(lines.size(), max_lines); ++i) shown += "    " + one_line(lines[i]) + "\n";
  if (lines.size() > max_lines)
    shown += fmt::format("    ({} more lines; --json has them)\n", lines.size() - max_lines);
  return shown;
}

bool helps(const Remedy& remedy) { return remedy.result == BuildResult::built; }
bool helps(const TestRemedy& remedy) { return remedy.helps; }

template <class Tried>
std::string what_helps(const std::vector<Tried>& remedies) {
  std::vector<std::string> changes;
  for (const Tried& remedy : remedies) {
    if (helps(remedy)) changes.push_back(remedy.change);
  }
  if (changes.empty() && !remedies.empty()) return fmt::format("none of {} remedies", remedies.size());
  return fmt::format("{}", fmt::join(changes, ", or "));
}

std::string limits_table(const std::vector<DeviceCheck>& checks) {
  std::multimap<std::string, Row> by_kernel;
  for (const DeviceCheck& check : checks) {
    const auto available = info_of<std::uint64_t>(check.target.device, "CL_DEVICE_LOCAL_MEM_SIZE");
    for (const KernelLimits& kernel : check.build.kernels) {
      std::string memory =
          fmt::format("{} of {} bytes", kernel.local_memory, available ? std::to_string(*available) : "?");
      if (available && kernel.local_memory > *available) memory += ": too much to launch";
      by_kernel.emplace(kernel.name,
                        Row{kernel.name, check.target.device.id.text, std::to_string(kernel.work_group_size), memory});
    }
  }
  std::vector<Row> rows{{"kernel", "device", "largest work-group", "local memory"}};
  for (const auto& [name, row] : by_kernel) rows.push_back(row);
  return by_kernel.empty() ? "" : "\n" + table(rows);
}

std::string device_block(const Device& device) {
  return block(fmt::format("device    {}{}\nplatform  {}, {}\ndriver    {}", one_line(device.name),
                           device.emulated ? " [emulated]" : "", one_line(device.platform),
                           one_line(device.platform_version), one_line(device.driver_version)));
}

std::string builds_text(const FileCheck& file, const std::vector<DriverError>& driver_errors) {
  std::vector<Row> rows{{"device", "result", "time", "what helps"}};
  std::string details;
  for (const DeviceCheck& check : file.builds) {
    const std::string& id = check.target.device.id.text;
    const KernelBuild& build = check.build;
    rows.push_back(
        {id, std::string(name_of(build.result)), fmt::format("{:.2f} s", build.seconds), what_helps(check.remedies)});
    const bool built = build.result == BuildResult::built;
    if (build.result == BuildResult::skipped) {
      details += fmt::format("\n{}: {}\n", id, one_line(build.detail));
      continue;
    }
    if (file.kernel.expects_build_failure && (built || check.as_expected)) {
      details += fmt::format("\n{}: {} the file expects a refusal\n", id, built ? "built, but" : "refused, and");
      continue;
    }
    if (built && build.kernels.empty()) details += fmt::format("\n{}: the program has no kernel\n", id);
    if (built && !contains_any_case(build.log, "warning")) continue;
    details += fmt::format("\n{}: {}\n{}", id, built ? "built with warnings" : one_line(build.detail),
                           block(trim(build.log).empty() ? "(no log)" : build.log, max_log_lines));
  }
  for (const DriverError& error : driver_errors) rows.push_back({error.driver, "did not load"});
  return table(rows) + (file.tests.empty() ? limits_table(file.builds) : "") + details;
}

std::string flaw_text(const Flaw& flaw) {
  std::vector<std::string> places;
  for (const auto& [file, line] : flaw.places) places.push_back(fmt::format("{}:{}", file, line));
  return fmt::format("{}{}{}", fmt::join(places, " and "), places.empty() ? "" : ": ", flaw.message);
}

std::string headline_of(const TestCheck& check) {
  if (check.devices.empty()) return "not run, since no device built the program";
  const size_t count = std::count_if(check.devices.begin(), check.devices.end(),
                                     [&](const DeviceTest& one) { return one.run.result == check.result; });
  const size_t all = check.devices.size();
  std::string text = fmt::format("{} on {}{} device{}", name_of(check.result),
                                 count == all ? "" : fmt::format("{} of ", count), all, all == 1 ? "" : "s");
  if (check.cause == Blame::kernel) return "the kernel has a flaw (" + text + ")";
  if (check.cause == Blame::rounding && !is_trouble(check.result)) text += ", but for rounding";
  return check.result == TestResult::ran ? text + ", with nothing compared" : text;
}

std::string one_test_text(const TestCheck& check) {
  const auto indented = [](const std::string& line) { return "  " + one_line(line) + "\n"; };
  std::string text = fmt::format("test {}: {}\n", one_line(check.test.id.text), headline_of(check));
  for (const Flaw& flaw : check.inspection.flaws) text += indented(flaw_text(flaw));
  for (const DeviceTest& one : check.devices) {
    if (one.run.detail.empty() || check.cause == Blame::kernel) continue;
    text +=
        indented(fmt::format("{}: {}: {}", one.device->target.device.id.text, name_of(one.run.result), one.run.detail));
    if (one.run.result != TestResult::wrong && !trim(one.run.log).empty()) text += block(one.run.log, max_log_lines);
    if (!one.remedies.empty()) text += indented("  what helps: " + what_helps(one.remedies));
  }
  for (const std::string& note : check.notes) text += indented(note);
  return text;
}

std::string tests_text(const std::vector<TestCheck>& tests) {
  std::string text;
  std::set<std::string> gaps;
  for (const TestCheck& check : tests) {
    text += one_test_text(check);
    if (!check.is_red() && check.result != TestResult::skipped) gaps.insert(check.inspection.gap);
  }
  gaps.erase("");
  for (const std::string& gap : gaps)
    text += fmt::format("Not every test was cleared of undefined behaviour: {}.\n", one_line(gap));
  return text.empty() ? "" : "\n" + text;
}

std::string records_text(const FileCheck& file) {
  std::vector<Row> rows{{"device", "recorded finding", "impact", "the source has"}};
  std::string crashes;
  for (size_t i = 0; i < file.builds.size(); ++i) {
    const std::string& id = file.builds[i].target.device.id.text;
    const DeviceRecord& record = file.records[i];
    for (const KnownFinding& finding : record.touched) {
      if (finding.is_everyday && !record.has_trouble) continue;
      rows.push_back({id, finding.probe->id.text + (finding.inferred ? " (inferred)" : ""),
                      std::string(finding.result->impact ? name_of(*finding.result->impact) : ""),
                      fmt::format("{}", fmt::join(finding.words, ", "))});
    }
    std::vector<std::string> alike;
    for (const ProbeId& probe : record.resembles) alike.push_back(probe.text);
    if (!alike.empty())
      crashes += one_line(fmt::format("{}: the crash resembles {}", id, fmt::join(alike, ", "))) + "\n";
  }
  if (rows.size() == 1 && crashes.empty()) return "";
  return "\n" + (rows.size() > 1 ? table(rows) : "") + crashes + "`clquirks explain ID` describes a finding.\n";
}

}  // namespace

std::string check_text(const FileCheck& file, const std::vector<DriverError>& driver_errors) {
  return builds_text(file, driver_errors) + tests_text(file.tests) + records_text(file);
}

std::string check_summary(const std::vector<FileCheck>& files) {
  std::string red;
  size_t red_count = 0;
  size_t untried = 0;
  size_t only_built = 0;
  for (const FileCheck& file : files) {
    if (file.is_red()) {
      red += "  " + one_line(file.kernel.file.string()) + "\n";
      ++red_count;
    } else if (!file.was_tried()) {
      ++untried;
    } else if (file.tests.empty()) {
      ++only_built;
    }
  }
  return fmt::format("{} files: {} passed their tests, {} only built, {} skipped, {} failed\n{}", files.size(),
                     files.size() - red_count - untried - only_built, only_built, untried, red_count, red);
}

std::string reduction_report(const Reduction& reduction, const Scratch& scratch) {
  const Redactor redactor(scratch.path());
  const DeviceCheck& broken = *reduction.broken;
  const Criteria& criteria = reduction.criteria;
  const DeviceTest* launch = reduction.launch;
  const auto cleaned = [&](const std::string& text) { return block(redactor.clean(text)); };
  std::string text = fmt::format("# A kernel that {}: {}\n\n{}\n", launch ? "goes wrong" : "does not build",
                                 launch ? name_of(launch->run.result) : name_of(broken.build.result),
                                 device_block(broken.target.device));
  text += fmt::format("## The kernel\n\nreduced.cl has {} bytes. It was made from {} by C-Vise and clquirks {}.\n\n",
                      reduction.text().size(), reduction.file->kernel.source.size(), suite_version());
  if (launch) text += "It is a program test in piglit's format, which `clquirks check reduced.cl` runs.\n\n";
  if (!reduction.stopped.empty()) text += "The reduction is not finished:\n\n" + cleaned(reduction.stopped) + "\n";
  text += block(redactor.clean(reduction.source), 200);
  if (!criteria.kernel.options.empty())
    text += "\nIt is built with these options:\n\n" + cleaned(criteria.kernel.options);
  text += "\n## The failure\n\nThe original and the reduced kernel both fail in this way:\n\n" +
          block(redactor.clean_log(criteria.signature));
  const std::string& log = launch ? launch->run.log : broken.build.log;
  if (!trim(log).empty()) text += "\nThe original's log:\n\n" + block(redactor.clean_log(log));
  text += fmt::format("\nWhat helps the original: {}.\n\n## Another driver\n\n",
                      launch ? what_helps(launch->remedies) : what_helps(broken.remedies));
  if (!criteria.witness) return text + "None built the kernel, so nothing shows that the source is valid.\n";
  text += launch ? "Oclgrind finds no flaw in either kernel, and both pass on this one:\n\n"
                 : "Both kernels build on this one:\n\n";
  return text + device_block(criteria.witness->device);
}

}  // namespace clq
