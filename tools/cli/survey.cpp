#include "survey.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "driver_identity.hpp"
#include "host.hpp"
#include "installation.hpp"
#include "privacy.hpp"
#include "probe_source.hpp"

namespace clq {
namespace {

bool any_matches(const std::vector<Device>& devices, const std::string& text) {
  return std::any_of(devices.begin(), devices.end(), [&](const Device& device) { return matches(device, text); });
}

}  // namespace

std::vector<Probe> described_probes(const std::vector<ProbeEntry>& entries) {
  std::vector<Probe> probes;
  for (const auto& entry : entries) {
    if (entry.role == Role::measurement) continue;
    probes.emplace_back(entry.probe).workaround_code = probe_text(entry.probe.id).workaround;
  }
  return probes;
}

std::vector<std::string> recorded_flags(const RunOptions& options) {
  std::vector<std::string> flags;
  const auto add = [&](std::string_view flag, const auto& value) {
    flags.push_back(fmt::format("{}={}", flag, value));
  };
  const auto& [suites, patterns, shard] = options.selection;
  for (const Suite suite : suites) add("--suite", name_of(suite));
  for (const auto& pattern : patterns) add("--probe", pattern);
  if (shard.count > 1) add("--shard", fmt::format("{}/{}", shard.number, shard.count));
  for (const auto& text : options.devices) add("--device", text);
  if (options.method.isolate) flags.emplace_back("--isolate");
  if (options.method.risky) flags.emplace_back("--risky");
  if (options.method.large) flags.emplace_back("--large");
  if (options.method.repeat > 1) add("--repeat", options.method.repeat);
  if (options.timeout) add("--timeout", *options.timeout);
  return flags;
}

std::vector<Baseline> chosen_baselines(const RunOptions& options) {
  if (!options.baseline) return {};
  auto baselines = read_baselines(*options.baseline);
  if (baselines.empty()) throw InputError("there is no baseline in " + options.baseline->string());
  return baselines;
}

Foreseen foreseen_cells(const std::vector<Target>& targets, std::vector<Baseline> baselines) {
  const auto installed = data_folder() / "baselines";
  if (baselines.empty() && std::filesystem::exists(installed)) baselines = read_baselines(installed);
  Foreseen cells;
  for (const auto& target : targets) {
    const Baseline* baseline = baseline_for(target.device, baselines);
    if (!baseline) continue;
    const bool same_release = std::is_eq(compare_releases(identify(baseline->device), identify(target.device)));
    for (const auto& [probe, expected] : baseline->probes) {
      if (expected.status == Status::skip) cells[{target.device.id, probe}] = Foresight::skip;
      if (!is_finding(expected.status)) continue;
      const bool known = same_release && !expected.flaky && is_wrong_answer(expected.status);
      cells[{target.device.id, probe}] = known ? Foresight::known_wrong_answer : Foresight::likely_finding;
    }
  }
  return cells;
}

Inventory chosen_devices(const RunOptions& options, const Supervision& supervision) {
  Inventory inventory = list_drivers(find_drivers(options.drivers), supervision);
  const Redactor redactor(supervision.scratch.path());
  for (auto& error : inventory.errors) error.detail = redactor.clean(error.detail);
  std::erase_if(inventory.targets, [&](const Target& target) {
    return !options.devices.empty() && std::none_of(options.devices.begin(), options.devices.end(),
                                                    [&](const auto& text) { return matches(target.device, text); });
  });
  return inventory;
}

Matrix empty_matrix(const RunOptions& options, const Inventory& inventory) {
  Matrix matrix{.runs = {new_run()}};
  Run& run = matrix.runs.front();
  run.label = options.label;
  run.flags = recorded_flags(options);
  run.loader = inventory.loader;
  run.driver_errors = inventory.errors;
  for (const auto& target : inventory.targets) matrix.devices.push_back(target.device);
  return matrix;
}

void add_cells(Matrix& matrix, const std::vector<ProbeEntry>& probes, const Harvest& harvest) {
  Run& run = matrix.runs.front();
  if (!harvest.reference.empty()) run.reference = harvest.reference;
  for (Figure figure : harvest.figures) {
    figure.run = run.id;
    matrix.figures.push_back(figure);
  }
  for (Result result : harvest.results) {
    result.run = run.id;
    matrix.results.push_back(result);
  }
  for (const auto& probe : described_probes(probes)) matrix.probes.push_back(probe);

  const auto keep_one_of_each = [](auto& records, auto key) {
    std::stable_sort(records.begin(), records.end(), [&](auto& a, auto& b) { return key(a) < key(b); });
    records.erase(std::unique(records.begin(), records.end(), [&](auto& a, auto& b) { return key(a) == key(b); }),
                  records.end());
  };
  keep_one_of_each(matrix.probes, [](const Probe& probe) { return std::tie(probe.id); });
  keep_one_of_each(matrix.results, [](const Result& result) { return std::tie(result.probe, result.device); });
}

void compare_with_baselines(Matrix& matrix, const std::vector<Baseline>& baselines) {
  for (const auto& device : matrix.devices) {
    const Baseline* baseline = baseline_for(device, baselines);
    for (auto& result : matrix.results) {
      if (baseline && result.device == device.id) result.baseline = standing_of(result, *baseline);
    }
  }
}

std::vector<std::string> missing_devices(const RunOptions& options, const Matrix& matrix,
                                         const std::set<DeviceId>& unusable) {
  std::vector<Device> usable = matrix.devices;
  std::erase_if(usable, [&](const Device& device) { return unusable.contains(device.id); });
  std::vector<std::string> problems;
  for (const auto& text : options.required) {
    if (any_matches(usable, text)) continue;
    problems.push_back(fmt::format("the required device '{}' is {}", text,
                                   any_matches(matrix.devices, text) ? "not usable" : "missing"));
  }
  if (!usable.empty()) return problems;
  problems.emplace_back(!matrix.devices.empty()   ? "no device is usable"
                        : options.devices.empty() ? "no OpenCL device was found"
                                                  : "no device matches the choice; `clquirks devices` shows them");
  return problems;
}

std::vector<std::string> idle_devices(const RunOptions& options, const Matrix& matrix,
                                      const std::vector<ProbeEntry>& probes) {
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
    if (any_matches(matrix.devices, text) && !any_matches(busy, text)) {
      problems.push_back(fmt::format("nothing ran on the required device '{}': every chosen probe was skipped", text));
    }
  }
  return problems;
}

}  // namespace clq
