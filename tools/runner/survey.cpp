#include "survey.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "case_results.hpp"
#include "compare.hpp"
#include "environment.hpp"
#include "errors.hpp"
#include "host.hpp"
#include "installation.hpp"
#include "outputs.hpp"
#include "requirements.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace clq {
namespace {

// Of two results for one cell, the first is the graver and stands. What only one of them saw is flaky.
void join(Result& kept, const Result& other) {
  if (!kept.sequence.empty()) return;
  for (CaseResult& finding : kept.cases) {
    const CaseResult* again = find_case(other.cases, finding.id);
    finding.flaky |= !again || again->flaky || again->status != finding.status;
    kept.flaky |= finding.flaky;
  }
  for (const CaseResult& finding : other.cases) {
    if (!find_case(kept.cases, finding.id)) kept.cases.emplace_back(finding).flaky = true;
  }
  kept.flaky |= other.flaky || other.status != kept.status || other.cases.size() != kept.cases.size();
}

void keep_what_was_seen(std::vector<Result>& results) {
  const auto cell = [](const Result& result) { return std::tie(result.probe, result.device); };
  const auto order = [&](const Result& result) {
    return std::tuple_cat(cell(result), gravity_of(result),
                          std::tuple(result.sequence.empty(), result.flaky, result.sequence.size()));
  };
  std::stable_sort(results.begin(), results.end(), [&](auto& a, auto& b) { return order(a) < order(b); });
  std::vector<Result> kept;
  for (Result& result : results) {
    if (kept.empty() || cell(kept.back()) != cell(result)) {
      kept.push_back(std::move(result));
    } else {
      join(kept.back(), result);
    }
  }
  results = std::move(kept);
}

// A runner that names no device is there for its GPU, if it has one.
std::optional<std::string> unseen_gpu(const RunOptions& options, const std::vector<Device>& usable) {
  const bool has_chosen = !options.required.empty() || !options.drivers.empty() || !options.devices.empty();
  if (has_chosen || !options.is_gate() || std::any_of(usable.begin(), usable.end(), is_gpu)) return std::nullopt;
  return system_gpu(variable("CLQUIRKS_SYSTEM_ROOT", "/"));
}

// The flags that decide what a run's cells hold.
std::vector<std::string> recorded_flags(const RunOptions& options) {
  std::vector<std::string> flags;
  const auto add = [&](std::string_view flag, const auto& value) {
    flags.push_back(fmt::format("{}={}", flag, value));
  };
  const auto& [suites, patterns, excluded, cases, thorough, shard] = options.selection;
  for (const Suite suite : suites) add("--suite", name_of(suite));
  for (const auto& pattern : patterns) add("--probe", pattern);
  for (const auto& pattern : excluded) add("--exclude", pattern);
  for (const auto& pattern : cases) add("--case", pattern);
  if (thorough) flags.emplace_back("--thorough");
  if (shard.count > 1) add("--shard", fmt::format("{}/{}", shard.number, shard.count));
  for (const auto& text : options.devices) add("--device", text);
  if (options.method.isolate) flags.emplace_back("--isolate");
  if (options.method.risky) flags.emplace_back("--risky");
  if (options.method.large) flags.emplace_back("--large");
  if (options.method.repeat > 1) add("--repeat", options.method.repeat);
  if (options.timeout) add("--timeout", *options.timeout);
  return flags;
}

}  // namespace

Inventory chosen_devices(const RunOptions& options, const Supervision& supervision) {
  Inventory inventory = list_drivers(find_drivers(options.drivers), supervision);
  std::erase_if(inventory.targets, [&](const Target& target) {
    return !options.devices.empty() && std::none_of(options.devices.begin(), options.devices.end(),
                                                    [&](const auto& text) { return matches(target.device, text); });
  });
  auto asked_for = options.required;
  if (asked_for.empty()) asked_for = options.devices;
  excuse_idle_drivers(inventory, asked_for);
  return inventory;
}

void print_driver_trouble(const Inventory& inventory) {
  for (const auto& error : inventory.errors) fmt::print(stderr, "{}", driver_error_line(error));
  for (const auto& note : inventory.notes) fmt::print(stderr, "clquirks: {}\n", one_line(note));
}

Survey::Survey(RunOptions run_options) : options(std::move(run_options)) {
  if (!options.baseline) return;
  baselines = read_baselines(*options.baseline);
  if (baselines.empty()) throw InputError("there is no baseline in " + options.baseline->string());
}

void Survey::begin(const Inventory& inventory) {
  matrix = {.runs = {new_run()}, .devices = inventory.devices()};
  run().label = options.label;
  run().flags = recorded_flags(options);
  run().loader = inventory.loader;
  run().driver_errors = inventory.errors;
  run().notes = inventory.notes;
  run().fail_on = options.fail_on;
  run().complete = false;
}

void Survey::add(const std::vector<ProbeEntry>& catalogue, const std::vector<ChosenProbe>& probes,
                 const Harvest& harvest) {
  unusable.insert(harvest.unusable.begin(), harvest.unusable.end());
  if (!harvest.reference.empty()) run().reference = harvest.reference;
  for (Figure figure : harvest.figures) {
    figure.run = run().id;
    matrix.figures.push_back(figure);
  }
  for (Result result : harvest.results) {
    result.run = run().id;
    matrix.results.push_back(result);
  }
  keep_what_was_seen(matrix.results);

  std::set<ProbeId> rows;
  for (const auto& probe : matrix.probes) rows.insert(probe.id);
  for (const auto& entry : probes) rows.insert(entry.probe.id);
  for (const auto& result : matrix.results) rows.insert(result.probe);
  auto entries = catalogue;
  std::erase_if(entries, [&](const ProbeEntry& entry) { return !rows.contains(entry.probe.id); });
  matrix.probes = described_probes(entries);
}

void Survey::publish(const std::vector<ChosenProbe>& asked) {
  for (Result& result : matrix.results) compare_with_baseline(result);
  run().flags = recorded_flags(options);
  run().problems = missing_devices();
  if (options.is_gate() && run().complete && run().problems.empty()) run().problems = idle_devices(asked);
  write_outputs(matrix, options.out);
}

void Survey::compare_with_baseline(Result& result) const {
  const Device& device = device_of(result);
  if (const Baseline* baseline = baseline_for(device, baselines)) judge(result, probe_of(result), device, *baseline);
}

// Under --strict a baseline accepts nothing that is red without one.
bool Survey::is_red(const Result& result) const {
  const Result unaccepted{
      .status = result.status, .flaky = result.flaky, .sequence = result.sequence, .impact = result.impact};
  return clq::is_red(result, options.fail_on) || (options.strict && clq::is_red(unaccepted, options.fail_on));
}

std::vector<std::string> Survey::missing_devices() const {
  const auto usable = usable_devices();
  std::vector<std::string> problems;
  for (const auto& text : options.required) {
    if (device_meeting(usable, text)) continue;
    problems.push_back(fmt::format("the required device '{}' is {}", text,
                                   device_meeting(matrix.devices, text) ? "not usable" : "missing"));
  }
  if (const auto gpu = unseen_gpu(options, usable)) {
    problems.push_back(
        fmt::format("this machine has a GPU ({}) and no usable OpenCL GPU device; to accept that, set "
                    "CLQUIRKS_REQUIRE=cpu or pass --require cpu",
                    *gpu));
  }
  for (const Device& device : awaited) {
    problems.push_back(device.id.text + " has not come back; its cells are kept for the next --resume");
  }
  if (!usable.empty()) return problems;
  if (!matrix.devices.empty()) {
    problems.emplace_back("no device is usable");
  } else {
    problems.emplace_back(options.devices.empty() ? "no OpenCL device was found"
                                                  : "no device matches the choice; `clquirks devices` shows them");
  }
  return problems;
}

std::string Survey::requirements_text() const {
  const auto usable = usable_devices();
  std::string text;
  for (const auto& requirement : options.required) {
    const Device* device = device_meeting(usable, requirement);
    if (!device) continue;
    text +=
        one_line(fmt::format("The requirement '{}' is met by {} ({}).", requirement, device->name, device->id.text));
    text += "\n";
  }
  return text;
}

std::string Survey::verdict_text(const Result& result) const {
  const auto rerun = [this](const auto&... what) { return rerun_command(what...); };
  return differences_text(result, rerun) + cell_text(result, probe_of(result)) +
         baseline_line({.results = {result}}, device_of(result), baselines) + (is_red(result) ? advice() : "");
}

std::string Survey::summary() const {
  const auto rerun = [this](const auto&... what) { return rerun_command(what...); };
  std::string text = summary_text(matrix, options.is_test || options.baseline ? &baselines : nullptr, rerun) +
                     location_line(options.out) + requirements_text();
  const auto lacks_cases = [&](const Device& device) {
    const Baseline* baseline = baseline_for(device, baselines);
    return baseline && baseline->lacks_cases();
  };
  const auto differs = [&](const Result& result) { return clq::is_red(result, options.fail_on); };
  if (!run().complete || !(options.is_test || options.baseline)) return text;
  if (std::any_of(matrix.devices.begin(), matrix.devices.end(), lacks_cases)) {
    text += "A baseline has findings without their cases, and gates those by status alone. To add their cases: " +
            baseline_update_command(options.out, options.baseline) + "\n";
  }
  return std::any_of(matrix.results.begin(), matrix.results.end(), differs) ? text + advice() : text;
}

const Probe& Survey::probe_of(const Result& result) const {
  return *std::find_if(matrix.probes.begin(), matrix.probes.end(),
                       [&](auto& probe) { return probe.id == result.probe; });
}

const Device& Survey::device_of(const Result& result) const {
  return *std::find_if(matrix.devices.begin(), matrix.devices.end(),
                       [&](auto& one) { return one.id == result.device; });
}

std::vector<Device> Survey::usable_devices() const {
  std::vector<Device> usable = matrix.devices;
  std::erase_if(usable, [&](const Device& device) { return unusable.contains(device.id); });
  return usable;
}

// A gate that has judged nothing, in all or on a required device, is not green.
std::vector<std::string> Survey::idle_devices(const std::vector<ChosenProbe>& probes) const {
  std::set<ProbeId> asked;
  for (const auto& entry : probes) {
    if (!owns_setup(entry) && entry.role != Role::measurement) asked.insert(entry.probe.id);
  }
  std::vector<Device> busy = matrix.devices;
  std::erase_if(busy, [&](const Device& device) {
    return std::none_of(matrix.results.begin(), matrix.results.end(), [&](const Result& result) {
      return result.device == device.id && asked.contains(result.probe) && result.status != Status::skip;
    });
  });
  if (asked.empty() || matrix.devices.empty()) return {};
  if (busy.empty()) return {"nothing ran: every chosen probe was skipped"};
  std::vector<std::string> problems;
  for (const auto& text : options.required) {
    if (device_meeting(matrix.devices, text) && !device_meeting(busy, text)) {
      problems.push_back(fmt::format("nothing ran on the required device '{}': every chosen probe was skipped", text));
    }
  }
  return problems;
}

// Into a folder of its own, so that it leaves this run's results alone.
std::string Survey::rerun_command(const Result& result, const std::optional<CaseId>& only) const {
  std::string command = shell_quote(this_program().string()) + " run";
  const auto add = [&](std::string_view flag, const std::string& value) {
    command += fmt::format(" {} {}", flag, shell_quote(value));
  };
  for (const auto& driver : options.drivers) add("--driver", driver);
  if (probe_of(result).suite == Suite::kernels) {
    for (const auto& path : options.kernels) add("--kernels", path.string());
  }
  add("--device", result.device.text);
  add("--probe", result.probe.text);
  if (only && only != whole_case) add("--case", only->text);
  if (options.method.risky) command += " --risky";
  if (options.timeout) add("--timeout", fmt::format("{}", *options.timeout));
  return one_line(command + " --out clquirks-rerun");
}

std::string Survey::advice() const {
  return "To accept the differences: " + baseline_update_command(options.out, options.baseline) + "\n";
}

}  // namespace clq
