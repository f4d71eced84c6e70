#include "survey.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "environment.hpp"
#include "host.hpp"
#include "installation.hpp"
#include "probe_source.hpp"
#include "requirements.hpp"

namespace clq {
namespace {

// Of several results for one cell, the gravest stands. Tries that disagree are flaky, whichever came last.
void keep_what_was_seen(std::vector<Result>& results) {
  const auto cell = [](const Result& result) { return std::tie(result.probe, result.device); };
  const auto order = [&](const Result& result) {
    return std::tuple_cat(cell(result), std::tuple(gravity_rank(result.status), result.sequence.empty(), result.flaky,
                                                   result.sequence.size()));
  };
  std::stable_sort(results.begin(), results.end(), [&](auto& a, auto& b) { return order(a) < order(b); });
  std::vector<Result> kept;
  for (Result& result : results) {
    if (kept.empty() || cell(kept.back()) != cell(result)) {
      kept.push_back(std::move(result));
    } else if (kept.back().sequence.empty() && (result.flaky || result.status != kept.back().status)) {
      kept.back().flaky = true;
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
    for (const auto& [probe, expected] : baseline->probes) {
      if (expected.status == Status::skip) cells[{target.device.id, probe}] = Foresight::skip;
      if (is_finding(expected.status)) cells[{target.device.id, probe}] = Foresight::finding;
    }
  }
  return cells;
}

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

Matrix empty_matrix(const RunOptions& options, const Inventory& inventory) {
  Matrix matrix{.runs = {new_run()}};
  Run& run = matrix.runs.front();
  run.label = options.label;
  run.flags = recorded_flags(options);
  run.loader = inventory.loader;
  run.driver_errors = inventory.errors;
  run.notes = inventory.notes;
  run.complete = false;
  matrix.devices = inventory.devices();
  return matrix;
}

void add_cells(Matrix& matrix, const std::vector<ProbeEntry>& catalogue, const std::vector<ProbeEntry>& probes,
               const Harvest& harvest) {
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
  keep_what_was_seen(matrix.results);

  std::set<ProbeId> rows;
  for (const auto& probe : matrix.probes) rows.insert(probe.id);
  for (const auto& entry : probes) rows.insert(entry.probe.id);
  for (const auto& result : matrix.results) rows.insert(result.probe);
  auto entries = catalogue;
  std::erase_if(entries, [&](const ProbeEntry& entry) { return !rows.contains(entry.probe.id); });
  matrix.probes = described_probes(entries);
}

void compare_with_baselines(Matrix& matrix, const std::vector<Baseline>& baselines) {
  for (const auto& device : matrix.devices) {
    const Baseline* baseline = baseline_for(device, baselines);
    for (auto& result : matrix.results) {
      if (baseline && result.device == device.id) result.baseline = standing_of(result, *baseline);
    }
  }
}

std::vector<Device> usable_devices(const Matrix& matrix, const std::set<DeviceId>& unusable) {
  std::vector<Device> usable = matrix.devices;
  std::erase_if(usable, [&](const Device& device) { return unusable.contains(device.id); });
  return usable;
}

std::vector<std::string> missing_devices(const RunOptions& options, const Matrix& matrix,
                                         const std::set<DeviceId>& unusable) {
  const auto usable = usable_devices(matrix, unusable);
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
    if (device_meeting(matrix.devices, text) && !device_meeting(busy, text)) {
      problems.push_back(fmt::format("nothing ran on the required device '{}': every chosen probe was skipped", text));
    }
  }
  return problems;
}

}  // namespace clq
