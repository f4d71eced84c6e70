// The commands that only tell what there is: devices, list and explain.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "case_results.hpp"
#include "commands.hpp"
#include "coverage.hpp"
#include "matrix_set.hpp"
#include "model_json.hpp"
#include "phrases.hpp"
#include "probe_source.hpp"
#include "shipped.hpp"
#include "source_program.hpp"
#include "survey.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace clq {
namespace {

std::string table_cell(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\|<*_[").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string kind_phrase(const Probe& probe) {
  const std::string kind(name_of(probe.kind));
  return probe.required_from ? kind + " before OpenCL " + probe.required_from->text() : kind;
}

void print_catalogue_page(const std::vector<Probe>& probes) {
  const auto workarounds =
      std::count_if(probes.begin(), probes.end(), [](auto& p) { return p.workaround.has_value(); });
  fmt::print(
      "# The catalogue\n\n{} probes, {} of them with a workaround. `clquirks explain PROBE` tells more of each.\n"
      "`clquirks list --markdown` writes this page.\n",
      probes.size(), workarounds);
  for (std::optional<Suite> suite; const auto& probe : probes) {
    if (std::exchange(suite, probe.suite) != probe.suite) {
      fmt::print("\n## {}\n\n| Probe | Kind | What holds on a healthy driver | Workaround |\n|---|---|---|---|\n",
                 name_of(probe.suite));
    }
    fmt::print("| `{}` | [{}]({}){} | {} | {} |\n", probe.id.text, kind_phrase(probe), probe.spec,
               probe.risky ? ", risky" : "", table_cell(probe.summary), table_cell(probe.workaround.value_or("")));
  }
}

// On the probe's own line, so that a list still has one line for each.
std::string cases_remark(const Probe& probe) {
  constexpr size_t most_named = 8;
  if (probe.cases.front() == whole_case) return "";
  std::vector<std::string> ids;
  for (const CaseId& id : std::span(probe.cases).first(std::min(most_named, probe.cases.size())))
    ids.push_back(id.text);
  if (probe.cases.size() > most_named) ids.emplace_back("...");
  return fmt::format("  [{}: {}]", counted(probe.cases.size(), "case"), joined(ids, " "));
}

std::string indented(const std::string& code) { return "    " + replace_all(code, "\n", "\n    "); }

const ProbeEntry& entry_named(const std::vector<ProbeEntry>& catalogue, const ProbeId& id) {
  std::string hint = "`clquirks list` shows them all";
  for (const auto& entry : catalogue) {
    if (entry.role == Role::measurement) continue;
    if (entry.probe.id == id) return entry;
    if (contains_any_case(entry.probe.id.text, id.text)) hint = "did you mean " + entry.probe.id.text + "?";
  }
  throw InputError(fmt::format("there is no probe '{}'; {}", id.text, hint));
}

std::vector<Probe> catalogued_probes() { return described_probes(read_catalogue()); }

// For the name of a built-in, a call or a fix.
std::vector<Probe> probes_about(const std::vector<ProbeEntry>& catalogue, const std::string& word) {
  std::vector<Probe> probes = described_probes(catalogue);
  std::erase_if(probes, [&](const Probe& probe) {
    return std::ranges::count(probe.uses, word) == 0 && probe.fix != FixId{word};
  });
  return probes;
}

void print_workaround(const Probe& probe) {
  if (!probe.workaround) return fmt::print("\nWorkaround\n  No workaround is known.\n");
  fmt::print("\nWorkaround\n  {}\n", *probe.workaround);
  if (probe.fix)
    fmt::print("  This is the fix {}, which `clquirks exec` switches on where it is needed.\n", probe.fix->text);
  if (!probe.workaround_code.empty()) fmt::print("\n{}\n", indented(probe.workaround_code));
}

void print_device(const Target& target, const std::vector<Probe>& probes) {
  const Device& device = target.device;
  fmt::print("{}\n  device    {}{}\n  platform  {}\n  driver    {}\n", device.id.text, one_line(device.name),
             device.emulated ? " [emulated]" : "", one_line(device.platform + ", " + device.platform_version),
             one_line(device.driver_version + ", from " + target.driver.name));
  if (!device.settings.empty()) fmt::print("  settings  {}\n", settings_phrase(device));
  const std::vector<Claim> claims = claims_of(device, probes);
  std::vector<std::string> unprobed;
  for (const Claim& claim : claims) {
    if (claim.probes.empty()) unprobed.push_back(claim.name);
  }
  fmt::print("  claims    {} extensions and features, of which {} are probed\n", claims.size(),
             claims.size() - unprobed.size());
  if (!unprobed.empty()) fmt::print("  unprobed  {}\n", without_ci_commands(one_line(joined(unprobed, " "))));
}

}  // namespace

ExitCode devices_command(const std::vector<std::string>& drivers, ListFormat format) {
  const Scratch scratch;
  const Inventory inventory = list_drivers(find_drivers(drivers), {scratch});
  print_driver_trouble(inventory);
  if (format == ListFormat::json) fmt::print("{}\n", json_text(inventory.devices(), 2));
  if (inventory.targets.empty()) {
    fmt::print(stderr, "clquirks: no OpenCL device was found\n");
    return ExitCode::no_device;
  }
  if (format == ListFormat::markdown) fmt::print("{}", coverage_page(inventory.devices(), catalogued_probes()));
  if (format == ListFormat::plain) {
    const std::vector<Probe> probes = catalogued_probes();
    for (const Target& target : inventory.targets) print_device(target, probes);
  }
  return ExitCode::done;
}

ExitCode recorded_claims_command(const std::filesystem::path& matrices) {
  std::vector<Device> devices;
  for (const Matrix& matrix : read_matrices({matrices}, {})) {
    devices.insert(devices.end(), matrix.devices.begin(), matrix.devices.end());
  }
  fmt::print("{}", coverage_page(devices, catalogued_probes()));
  return ExitCode::done;
}

ExitCode list_command(const std::vector<Suite>& suites, ListFormat format) {
  auto entries = read_catalogue();
  std::erase_if(entries, [&](const ProbeEntry& entry) {
    return entry.role == Role::measurement ||
           (!suites.empty() && std::count(suites.begin(), suites.end(), entry.probe.suite) == 0);
  });
  if (format == ListFormat::json) {
    fmt::print("{}\n", json_text(described_probes(entries), 2));
  } else if (format == ListFormat::markdown) {
    print_catalogue_page(described_probes(entries));
  } else {
    for (const auto& entry : entries) {
      const Probe& probe = entry.probe;
      fmt::print("{:48} {}  {}{}\n", probe.id.text, name_of(probe.kind), probe.summary, cases_remark(probe));
    }
  }
  return ExitCode::done;
}

ExitCode list_fixes_command() {
  for (const Shipped& fix : shipped_workarounds()) {
    if (fix.is_fix()) fmt::print("{:36} {}\n", fix.name.text, fix.summary);
  }
  return ExitCode::done;
}

ExitCode explain_command(const ProbeId& id, bool as_program) {
  const auto catalogue = read_catalogue();
  const std::vector<Probe> about = probes_about(catalogue, id.text);
  if (about.size() > 1 && !as_program) {
    for (const Probe& probe : about) fmt::print("{:48} {}\n", probe.id.text, probe.summary);
    fmt::print("`clquirks explain PROBE` tells more of each.\n");
    return ExitCode::done;
  }
  const ProbeEntry& entry = entry_named(catalogue, about.size() == 1 ? about.front().id : id);
  if (as_program) {
    fmt::print("{}", source_program(entry, whole_case));
    return ExitCode::done;
  }
  const Probe& probe = entry.probe;
  const ProbeText text = probe_text(entry);
  fmt::print("{} ({}{})\n{}.\n", probe.id.text, kind_phrase(probe), probe.risky ? ", risky" : "", probe.summary);
  if (!text.history.empty()) fmt::print("\nWhy\n  {}\n", text.history);
  fmt::print("\nSpecification\n  {}\n  {}\n", probe.rule, probe.spec);
  if (!probe.reports.empty()) fmt::print("\nReports\n  {}\n", fmt::join(probe.reports, "\n  "));
  fmt::print("\nUses\n  {}\n\nCases\n", fmt::join(probe.uses, ", "));
  for (const CaseId& one : probe.cases) {
    const bool is_default = probe.default_cases.empty() || is_among(one, probe.default_cases);
    fmt::print("  {}{}{}\n", one.text, is_among(one, entry.invalid_cases) ? " (an invalid use)" : "",
               is_default ? "" : " (under --thorough)");
  }
  if (!entry.builds_on.empty()) fmt::print("\nBuilds on\n");
  for (const auto& owner : entry.builds_on) fmt::print("  {}\n", owner.text);
  print_workaround(probe);
  fmt::print("\nThe probe, from {}\n\n{}\n", entry.source_file, indented(text.code));
  return ExitCode::done;
}

}  // namespace clq
