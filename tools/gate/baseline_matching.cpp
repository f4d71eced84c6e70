#include <tuple>

#include "baseline.hpp"
#include "driver_identity.hpp"

namespace clq {

const Baseline* baseline_for(const Device& device, const std::vector<Baseline>& baselines) {
  const DriverIdentity identity = identify(device);
  const auto applies = [&](const Baseline& baseline) {
    const Device& recorded = baseline.device;
    const DriverIdentity its = identify(recorded);
    const bool holds_for_any_cpu = is_cpu(device) && recorded.instruction_set.empty();
    return its.family == identity.family && recorded.emulated == device.emulated &&
           is_cpu(recorded) == is_cpu(device) &&
           (holds_for_any_cpu || (its.model == identity.model && recorded.instruction_set == device.instruction_set));
  };
  const auto remoteness = [&](const Baseline& baseline) {
    const DriverIdentity its = identify(baseline.device);
    const bool same_build =
        baseline.device.driver_version == device.driver_version && its.version.text == identity.version.text;
    return std::tuple(!same_build, std::is_gt(compare_releases(its, identity)),
                      distance_between(its.version, identity.version), baseline.device.instruction_set.empty());
  };
  const auto is_nearer = [&](const Baseline& a, const Baseline& b) {
    if (remoteness(a) != remoteness(b)) return remoteness(a) < remoteness(b);
    // Both are on one side, as 3.0 and 3.1 are of 5.0.
    const DriverIdentity its = identify(a.device);
    const auto order = compare_releases(its, identify(b.device));
    return std::is_gt(compare_releases(its, identity)) ? std::is_lt(order) : std::is_gt(order);
  };
  const Baseline* nearest = nullptr;
  for (const auto& baseline : baselines) {
    if (applies(baseline) && (!nearest || is_nearer(baseline, *nearest))) nearest = &baseline;
  }
  return nearest;
}

std::optional<Standing> standing_of(const Result& result, const Baseline& baseline) {
  const auto recorded = baseline.probes.find(result.probe);
  // A probe that is newer than the baseline may pass, or not apply.
  if (recorded == baseline.probes.end() && result.status == Status::skip) return std::nullopt;
  const Expectation expected = recorded == baseline.probes.end() ? Expectation{} : recorded->second;

  const bool same = result.status == expected.status;
  if (expected.flaky ? same || result.status == Status::pass : same && result.flaky) return Standing::flaky;
  if (same)
    return is_finding(result.status) || result.status == Status::blocked ? std::optional(Standing::known)
                                                                         : std::nullopt;
  if (is_finding(result.status)) return Standing::newly_found;
  return is_finding(expected.status) && result.status == Status::pass ? Standing::fixed : Standing::changed;
}

bool is_red(const Result& result) {
  if (!result.baseline) return fails_strict(result);
  return result.baseline != Standing::known && result.baseline != Standing::flaky;
}

}  // namespace clq
