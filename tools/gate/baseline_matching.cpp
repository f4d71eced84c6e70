#include "baseline.hpp"
#include "driver_identity.hpp"

namespace clq {

const Baseline* baseline_for(const Device& device, const std::vector<Baseline>& baselines) {
  const DriverIdentity identity = identify(device);
  const Baseline* nearest = nullptr;
  for (const auto& baseline : baselines) {
    const Device& recorded = baseline.device;
    const DriverIdentity its = identify(recorded);
    if (its.family != identity.family || recorded.emulated != device.emulated || is_cpu(recorded) != is_cpu(device) ||
        (!is_cpu(device) && its.model != identity.model)) {
      continue;
    }
    if (recorded.driver_version == device.driver_version && its.version.text == identity.version.text) return &baseline;
    const bool not_later = std::is_lteq(compare_releases(its, identity));
    if (not_later && (!nearest || std::is_gt(compare_releases(its, identify(nearest->device))))) nearest = &baseline;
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
  if (!result.baseline) return fails_strict(result.status);
  return result.baseline != Standing::known && result.baseline != Standing::flaky;
}

}  // namespace clq
