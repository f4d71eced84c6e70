#include <algorithm>

#include "baseline.hpp"
#include "compare.hpp"
#include "driver_identity.hpp"

namespace clq {
namespace {

Result result_of(const Expectation& expected) {
  Result result{.status = expected.status, .workaround = expected.workaround, .flaky = expected.flaky};
  for (const auto& [id, one] : expected.cases) {
    result.cases.push_back(
        {.id = {id}, .status = one.status, .impact = one.impact, .flaky = one.flaky || expected.flaky});
    result.impact = std::min(result.impact.value_or(one.impact), one.impact);
  }
  return result;
}

std::optional<Standing> standing_among(const Result& result, const Expectation& expected,
                                       const std::vector<Difference>& differences) {
  const auto any_is = [&](Standing standing) {
    return std::any_of(differences.begin(), differences.end(),
                       [&](auto& d) { return standing_of(d.shift) == standing; });
  };
  for (const Standing standing : {Standing::newly_found, Standing::changed, Standing::fixed, Standing::flaky}) {
    if (any_is(standing)) return standing;
  }
  if (result.flaky || expected.flaky) return Standing::flaky;
  return is_finding(result.status) || result.status == Status::blocked ? std::optional(Standing::known) : std::nullopt;
}

}  // namespace

const Expectation& BaselineEntry::on(const Device& device) const {
  const auto found = instruction_sets.find(device.instruction_set);
  return found == instruction_sets.end() ? usual : found->second;
}

bool Baseline::lacks_cases() const {
  return std::any_of(probes.begin(), probes.end(), [](const auto& probe) {
    return is_finding(probe.second.usual.status) && probe.second.usual.cases.empty();
  });
}

const Baseline* baseline_for(const Device& device, const std::vector<Baseline>& baselines) {
  const DriverIdentity identity = identify(device);
  const auto applies = [&](const Device& recorded) {
    const DriverIdentity its = identify(recorded);
    return its.family == identity.family && recorded.emulated == device.emulated &&
           is_cpu(recorded) == is_cpu(device) && (is_cpu(device) || its.model == identity.model);
  };
  const auto is_same_build = [&](const Device& recorded) {
    return recorded.driver_version == device.driver_version && identify(recorded).version.text == identity.version.text;
  };
  const auto is_nearer = [&](const Device& a, const Device& b) {
    if (is_same_build(a) != is_same_build(b)) return is_same_build(a);
    return is_nearer_release(identify(a), identify(b), identity);
  };
  const Baseline* nearest = nullptr;
  for (const auto& baseline : baselines) {
    if (applies(baseline.device) && (!nearest || is_nearer(baseline.device, nearest->device))) nearest = &baseline;
  }
  return nearest;
}

void judge(Result& result, const Probe& probe, const Device& device, const Baseline& baseline) {
  const auto entry = baseline.probes.find(result.probe);
  // A probe that is newer than the baseline may pass, or not apply.
  const Expectation if_new{result.status == Status::skip ? Status::skip : Status::pass};
  const Expectation& expected = entry == baseline.probes.end() ? if_new : entry->second.on(device);
  const Result before = result_of(expected);
  const Probe with_any_case;
  result.differences = compare({&before, &with_any_case}, {&result, &probe});
  result.baseline = standing_among(result, expected, result.differences);
  std::erase_if(result.differences, [](const Difference& one) { return !is_difference(standing_of(one.shift)); });
}

}  // namespace clq
