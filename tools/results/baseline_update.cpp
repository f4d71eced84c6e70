#include <fmt/format.h>

#include <algorithm>

#include "baseline.hpp"
#include "case_results.hpp"
#include "driver_identity.hpp"
#include "errors.hpp"
#include "files.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr size_t max_reason_bytes = 400;

std::string file_name_for(const Device& device) {
  constexpr size_t max_name = 120;
  const DriverIdentity identity = identify(device);
  const bool says_release = contains_any_case(device.driver_version, identity.version.text);
  const std::string release = says_release ? device.driver_version : identity.version.text;
  const std::string family = contains_any_case(release, identity.family.text) ? "" : identity.family.text;
  const std::string name = fmt::format("{} {} {} {}", device.emulated ? "emulated" : "", family, release,
                                       is_cpu(device) ? "" : identity.model);
  return slug(name).substr(0, max_name) + ".json";
}

// Only what tells drivers and processors apart, so that an update from another machine changes little.
Device essentials_of(Device device) {
  std::erase_if(device.info, [](const auto& answer) {
    return answer.first != "CL_DEVICE_TYPE" && answer.first != "CL_DEVICE_VERSION";
  });
  device.settings.clear();
  return device;
}

std::string reason_for(const Result& result, const Probe& probe) {
  if (result.status == Status::pass) return "";
  const std::string observed = shorten(one_line(result.detail), max_reason_bytes);
  return is_finding(result.status) ? fmt::format("{} Here: {}", probe.rule, observed) : observed;
}

// Every result of one probe under one driver and instruction set: of identical devices, say, or of merged runs.
struct Observed {
  const Probe* probe = nullptr;
  std::vector<const Result*> results;

  bool passed(const CaseId& id) const {
    return std::any_of(results.begin(), results.end(), [&](const Result* result) {
      return tells_of_cases(*result) && !find_case(result->cases, id) && reach_of(id, *result, *probe) == Reach::judged;
    });
  }

  bool was_asked(const CaseId& id) const {
    return std::any_of(results.begin(), results.end(),
                       [&](const Result* result) { return reach_of(id, *result, *probe) != Reach::not_asked; });
  }
};

// Where results disagree the finding stands, as a flaky one.
Expectation expectation_of(const Observed& observed) {
  const auto& results = observed.results;
  const Result& gravest = **std::min_element(results.begin(), results.end(), [](const Result* a, const Result* b) {
    return gravity_rank(a->status) < gravity_rank(b->status);
  });
  Expectation expected{gravest.status, false, reason_for(gravest, *observed.probe), gravest.workaround};
  for (const Result* result : results) {
    if (result->workaround == WorkaroundResult::fails) expected.workaround = result->workaround;
    if (gravest.cases.empty()) expected.flaky |= result->flaky || result->status != gravest.status;
    for (const CaseResult& finding : result->cases) {
      // Whether a run meets a finding of the device depends on which probes share a process.
      const bool flaky = finding.flaky || !result->sequence.empty() || observed.passed(finding.id);
      expected.cases.try_emplace(finding.id.text, ExpectedCase{finding.status, finding.impact, flaky});
    }
  }
  return expected;
}

// What was not asked this time, and what comes and goes, is still expected.
Expectation updated(const Expectation& earlier, const Observed& observed) {
  Expectation now = expectation_of(observed);
  const bool has_verdict = now.status == Status::pass || !now.cases.empty();
  const bool had_no_cases = is_finding(earlier.status) && earlier.cases.empty();
  if (had_no_cases && !observed.was_asked(whole_case)) return earlier;
  if (had_no_cases && earlier.flaky && now.status == Status::pass) return earlier;
  for (const auto& [id, then] : has_verdict ? earlier.cases : decltype(earlier.cases){}) {
    const bool flaky = then.flaky || earlier.flaky;
    if (!now.cases.contains(id) && !flaky && observed.was_asked({id})) continue;
    now.cases.try_emplace(id, then).first->second.flaky |= flaky;
    if (gravity_rank(now.cases.at(id).status) < gravity_rank(now.status)) now.status = now.cases.at(id).status;
  }
  const auto is_flaky = [](const auto& one) { return one.second.flaky; };
  if (!now.cases.empty()) now.flaky = std::all_of(now.cases.begin(), now.cases.end(), is_flaky);
  if (now.status != earlier.status) return now;
  now.flaky |= earlier.flaky;
  if (!earlier.reason.empty()) now.reason = earlier.reason;
  if (!now.workaround || !observed.was_asked(whole_case)) now.workaround = earlier.workaround;
  return now;
}

bool expect_the_same(Expectation a, const Expectation& b) {
  a.reason = b.reason;
  return a == b;
}

// What only another kind of processor shows becomes a condition, and leaves the usual expectation as it is.
void record(Baseline& baseline, const Device& device, const std::map<ProbeId, Observed>& probes) {
  const bool is_usual = device.instruction_set.empty() || device.instruction_set == baseline.device.instruction_set;
  for (const auto& [id, observed] : probes) {
    const auto [place, is_new] = baseline.probes.try_emplace(id);
    BaselineEntry& entry = place->second;
    const Expectation now = updated(entry.on(device), observed);
    entry.instruction_sets.erase(device.instruction_set);
    if (is_usual || is_new) {
      entry.usual = now;
    } else if (!expect_the_same(now, entry.usual)) {
      entry.instruction_sets[device.instruction_set] = now;
    }
  }
}

// The driver's own baseline, or a new one that starts from what its nearest release's expects on this device.
Baseline starting_point(const Device& device, const std::vector<Baseline>& existing,
                        const std::filesystem::path& folder) {
  const Baseline* nearest = baseline_for(device, existing);
  if (nearest && nearest->device.driver_version == device.driver_version &&
      identify(nearest->device).version.text == identify(device).version.text) {
    Baseline own = *nearest;
    if (own.device.instruction_set.empty()) own.device.instruction_set = device.instruction_set;
    return own;
  }
  Baseline fresh{folder / file_name_for(device), essentials_of(device)};
  if (!nearest) return fresh;
  for (const auto& [id, entry] : nearest->probes) fresh.probes[id] = {entry.on(device)};
  return fresh;
}

}  // namespace

std::vector<std::filesystem::path> update_baselines(const Matrix& matrix, const std::filesystem::path& folder) {
  for (const auto& run : matrix.runs) {
    if (!run.complete) throw InputError("the matrix is incomplete; finish it with `clquirks run --resume` first");
  }
  if (matrix.devices.empty()) throw InputError("the matrix has no device to make a baseline for");
  make_folder(folder);
  const std::vector<Baseline> existing = read_baselines(folder);

  struct Group {
    Baseline* baseline = nullptr;
    const Device* device = nullptr;
    std::map<ProbeId, Observed> probes;
  };
  std::map<std::filesystem::path, Baseline> baselines;
  std::map<std::tuple<std::filesystem::path, bool, std::string>, Group> groups;  // The usual processor's comes first.
  std::map<DeviceId, Group*> group_of;
  for (const Device& device : matrix.devices) {
    const Baseline start = starting_point(device, existing, folder);
    Baseline& baseline = baselines.try_emplace(start.file, start).first->second;
    const std::tuple key(start.file, device.instruction_set != baseline.device.instruction_set, device.instruction_set);
    group_of[device.id] = &groups.try_emplace(key, Group{&baseline, &device}).first->second;
  }
  std::map<ProbeId, const Probe*> probes;
  for (const Probe& probe : matrix.probes) probes[probe.id] = &probe;
  for (const Result& result : matrix.results) {
    Observed& observed = group_of.at(result.device)->probes[result.probe];
    observed.probe = probes.at(result.probe);
    observed.results.push_back(&result);
  }
  for (const auto& [key, group] : groups) record(*group.baseline, *group.device, group.probes);

  std::vector<FileContents> files;
  std::vector<std::filesystem::path> written;
  for (const auto& [file, baseline] : baselines) {
    files.push_back({file, baseline_text(baseline)});
    written.push_back(file);
  }
  replace_files(files);
  return written;
}

}  // namespace clq
