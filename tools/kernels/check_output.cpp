#include "check_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "installation.hpp"
#include "model_json.hpp"
#include "privacy.hpp"
#include "text.hpp"

namespace clq {
namespace {

using Row = std::vector<std::string>;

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

std::string what_helps(const DeviceCheck& check) {
  std::vector<std::string> changes;
  for (const Remedy& remedy : check.remedies) {
    if (remedy.result == BuildResult::built) changes.push_back(remedy.change);
  }
  if (changes.empty() && !check.remedies.empty()) return fmt::format("none of {} remedies", check.remedies.size());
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

Json device_json(const DeviceCheck& check, const Redactor& redactor) {
  Json kernels = Json::array(), remedies = Json::array();
  for (const auto& [name, work_group_size, local_memory] : check.build.kernels) {
    kernels.push_back({{"name", name}, {"work_group_size", work_group_size}, {"local_memory", local_memory}});
  }
  for (const auto& [change, options, result] : check.remedies) {
    remedies.push_back({{"change", change},
                        {"options", redactor.clean(options)},
                        {"result", result},
                        {"helps", result == BuildResult::built}});
  }
  Json json = check.target.device;
  json.update({{"result", check.build.result},
               {"detail", redactor.clean(check.build.detail)},
               {"log", redactor.clean_log(check.build.log)},
               {"seconds", check.build.seconds},
               {"kernels", kernels},
               {"remedies", remedies}});
  return json;
}

std::string device_block(const Device& device) {
  return block(fmt::format("device    {}{}\nplatform  {}, {}\ndriver    {}", one_line(device.name),
                           device.emulated ? " [emulated]" : "", one_line(device.platform),
                           one_line(device.platform_version), one_line(device.driver_version)));
}

}  // namespace

std::string check_text(const CheckReport& report) {
  constexpr size_t max_log_lines = 30;
  std::vector<Row> rows{{"device", "result", "time", "what helps"}};
  std::string details;
  for (const DeviceCheck& check : report.checks) {
    const std::string& id = check.target.device.id.text;
    const KernelBuild& build = check.build;
    rows.push_back({id, std::string(name_of(build.result)), fmt::format("{:.2f} s", build.seconds), what_helps(check)});
    const bool built = build.result == BuildResult::built;
    if (built && build.kernels.empty()) details += fmt::format("\n{}: the program has no kernel\n", id);
    if (built && !contains_any_case(build.log, "warning")) continue;
    details += fmt::format("\n{}: {}\n{}", id, built ? "built with warnings" : one_line(build.detail),
                           block(trim(build.log).empty() ? "(no log)" : build.log, max_log_lines));
  }
  for (const DriverError& error : report.driver_errors) rows.push_back({error.driver, "did not load"});
  return table(rows) + limits_table(report.checks) + details;
}

std::string check_json(const CheckReport& report, const Scratch& scratch) {
  const Redactor redactor(scratch.path());
  Json devices = Json::array();
  for (const DeviceCheck& check : report.checks) devices.push_back(device_json(check, redactor));
  Json json{{"file", redactor.clean(report.file)},
            {"options", redactor.clean(report.kernel.options)},
            {"devices", devices},
            {"driver_errors", report.driver_errors}};
  if (const auto& reduction = report.reduction) {
    json["reduction"] = {{"device", reduction->broken->target.device.id},
                         {"witness", reduction->witness ? Json(reduction->witness->target.device.id) : Json()},
                         {"failure", redactor.clean_log(failure_signature(reduction->broken->build))},
                         {"bytes_before", report.kernel.source.size()},
                         {"bytes_after", reduction->source.size()},
                         {"finished", reduction->stopped.empty()}};
  }
  return json_text(json, 2) + "\n";
}

std::string reduction_report(const Reduction& reduction, const UserKernel& kernel, const Scratch& scratch) {
  const Redactor redactor(scratch.path());
  const DeviceCheck& broken = *reduction.broken;
  const auto cleaned = [&](const std::string& text) { return block(redactor.clean(text)); };
  std::string text = fmt::format("# A kernel that does not build: {}\n\n{}\n", name_of(broken.build.result),
                                 device_block(broken.target.device));
  text += fmt::format("## The kernel\n\nreduced.cl has {} bytes. It was made from {} by C-Vise and clquirks {}.\n\n",
                      reduction.source.size(), kernel.source.size(), suite_version());
  if (!reduction.stopped.empty()) text += "The reduction is not finished:\n\n" + cleaned(reduction.stopped) + "\n";
  text += block(reduction.source, 200);
  if (!kernel.options.empty()) text += "\nIt is built with these options:\n\n" + cleaned(kernel.options);
  text += "\n## The failure\n\nThe original and the reduced kernel both fail in this way:\n\n" +
          block(redactor.clean_log(failure_signature(broken.build)));
  if (!trim(broken.build.log).empty())
    text += "\nThe original's log:\n\n" + block(redactor.clean_log(broken.build.log));
  text += fmt::format("\nWhat helps the original: {}.\n\n## Another driver\n\n", what_helps(broken));
  if (!reduction.witness) return text + "None built the kernel, so nothing shows that the source is valid.\n";
  return text + "Both kernels build on this one:\n\n" + device_block(reduction.witness->target.device);
}

}  // namespace clq
