#include "needed_fixes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "errors.hpp"
#include "files.hpp"
#include "glob.hpp"
#include "installation.hpp"
#include "matrix_file.hpp"
#include "model_json.hpp"
#include "shipped.hpp"
#include "stable_hash.hpp"
#include "survey.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

// A distribution may patch a driver and leave its strings as they were.
std::string build_stamp(const fs::path& library) {
  std::error_code unknown;
  return fmt::format("{} {} {}", library.string(), file_size(library, unknown),
                     last_write_time(library, unknown).time_since_epoch().count());
}

fs::path file_of_trial(const Target& target) {
  std::string depends_on = std::string(suite_version()) + json_text(target.device.settings) +
                           target.device.instruction_set + build_stamp(target.library_file);
  for (const Shipped& fix : shipped_workarounds()) {
    if (fix.is_fix()) depends_on += fix.code + json_text(fix.probes) + json_text(fix.unless);
  }
  return cache_folder() / "fixes" / fmt::format("{}-{:08x}.json", target.device.id.text, stable_hash(depends_on));
}

std::optional<Matrix> remembered_trial(const fs::path& file) {
  try {
    return read_matrix(file);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Selection probes_with_fixes() {
  Selection selection;
  for (const Shipped& fix : shipped_workarounds()) {
    if (!fix.is_fix()) continue;
    for (const ProbeId& probe : fix.probes) selection.patterns.push_back(probe.text);
    for (const ProbeId& probe : fix.unless) selection.patterns.push_back(probe.text);
  }
  return selection;
}

}  // namespace

Inventory devices_for_program(const Supervision& supervision) {
  // With an empty cache, Mesa compiles its whole library before it lists a device.
  std::vector<Driver> drivers = find_drivers({});
  for (Driver& driver : drivers) driver.environment["MESA_SHADER_CACHE_DIR"] = cache_folder();
  Inventory inventory = list_drivers(drivers, supervision);
  for (Target& target : inventory.targets) target.driver.environment.clear();
  return inventory;
}

Matrix trial_of_fixes(const Target& target, const Supervision& supervision) {
  const fs::path file = file_of_trial(target);
  if (auto trial = remembered_trial(file)) return std::move(*trial);

  Survey survey({.selection = probes_with_fixes()});
  const auto catalogue = read_catalogue();
  const Plan plan{
      .probes = select(catalogue, survey.options.selection), .targets = {target}, .jobs = survey.options.jobs};
  fmt::print(stderr, "clquirks: {} is new here, so {} probes run first\n", target.device.id.text, plan.probes.size());
  survey.begin({.targets = plan.targets});
  const Harvest harvest = sweep(plan, supervision, [](const Result&) {});
  if (harvest.interruption) throw Interrupted(*harvest.interruption);
  survey.add(catalogue, plan.probes, harvest);
  survey.run().complete = true;
  try {
    if (!harvest.unusable.empty()) throw InputError("the device was not usable");
    replace_files({{file, matrix_json(survey.matrix)}});
  } catch (const InputError& error) {
    fmt::print(stderr, "clquirks: their results are not remembered: {}\n", one_line(error.what()));
  }
  return survey.matrix;
}

std::vector<FixId> proven_fixes(const Matrix& trial) {
  const auto any_result = [&](const std::vector<ProbeId>& probes, const auto& holds) {
    return std::ranges::any_of(trial.results, [&](const Result& result) {
      return std::ranges::count(probes, result.probe) > 0 && holds(result);
    });
  };
  const auto was_fixed = [&](const Result& result) {
    return is_fixed(*std::ranges::find(trial.probes, result.probe, &Probe::id), result);
  };
  const auto has_finding = [](const Result& result) { return is_finding(result.status); };
  std::vector<FixId> fixes;
  for (const Shipped& fix : shipped_workarounds()) {
    if (any_result(fix.probes, was_fixed) && !any_result(fix.unless, has_finding)) fixes.push_back(fix.name);
  }
  return fixes;
}

std::vector<FixId> fixes_matching(const std::vector<std::string>& patterns) {
  std::vector<FixId> fixes;
  for (const std::string& pattern : patterns) {
    const size_t before = fixes.size();
    const auto fits = [&](const auto& id) { return matches_glob(pattern, id.text); };
    for (const Shipped& fix : shipped_workarounds()) {
      if (fix.is_fix() && (fits(fix.name) || std::ranges::any_of(fix.probes, fits))) fixes.push_back(fix.name);
    }
    if (fixes.size() == before)
      throw InputError(fmt::format("no fix matches '{}'; `clquirks list --fixes` shows them all", pattern));
  }
  return fixes;
}

}  // namespace clq
