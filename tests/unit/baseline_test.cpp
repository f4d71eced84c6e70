#include "baseline.hpp"

#include "catch.hpp"

using namespace clq;

namespace {

// The release of the baseline that judges a GPU's release, or "".
std::string judge_of(const std::string& platform, const std::string& release,
                     const std::vector<std::string>& recorded) {
  const auto gpu = [&](const std::string& version) {
    return Device{.platform = platform, .name = "GPU", .driver_version = version};
  };
  std::vector<Baseline> baselines;
  baselines.reserve(recorded.size());
  for (const auto& version : recorded) baselines.push_back({.device = gpu(version)});
  const Baseline* baseline = baseline_for(gpu(release), baselines);
  return baseline ? baseline->device.driver_version : "";
}

}  // namespace

TEST_CASE("a baseline survives an upgrade and a rollback") {
  const std::string nvidia = "NVIDIA CUDA", neo = "Intel(R) OpenCL Graphics",
                    amd = "AMD Accelerated Parallel Processing";
  CHECK(judge_of(nvidia, "570.1", {"550.2", "550.9", "550.4", "571.0"}) == "550.9");
  CHECK(judge_of(nvidia, "535.1", {"580.1", "550.9", "550.4"}) == "550.4");
  CHECK(judge_of(neo, "24.39.31294.20", {"24.35.30872.22", "24.39.31294.12"}) == "24.39.31294.12");
  CHECK(judge_of(neo, "24.39.031294", {"24.35.30872", "24.39.31294"}) == "24.39.31294");
  CHECK(judge_of(amd, "3649.0 (HSA1.1,LC)", {"3452.0 (HSA1.1,LC)", "3602.0 (HSA1.1,LC)"}) == "3602.0 (HSA1.1,LC)");
  CHECK(judge_of(amd, "3649.0 (HSA1.1,LC)", {"3581.0 (HSA1.1,LC)"}) == "3581.0 (HSA1.1,LC)");
  CHECK(judge_of(amd, "3649.0 (HSA1.1,LC)", {"3649.0 (PAL,LC)"}).empty());
}

TEST_CASE("an entry's condition holds on that instruction set alone") {
  const ProbeId id{"simulation.powers"};
  const Probe probe{.id = id, .cases = {{"pow;double8"}}};
  const Expectation finding{.status = Status::fail, .cases = {{"pow;double8", {}}}};
  const Baseline baseline{.probes = {{id, {.instruction_sets = {{"x86_64-avx512", finding}}}}}};
  const auto standing = [&](const std::string& instruction_set, Status status) {
    Result result{.probe = id, .status = status};
    if (status == Status::fail) result.cases = {{{"pow;double8"}, Status::fail}};
    judge(result, probe, {.instruction_set = instruction_set}, baseline);
    return result.baseline;
  };
  CHECK(standing("x86_64-avx512", Status::fail) == Standing::known);
  CHECK(standing("x86_64-avx512", Status::pass) == Standing::fixed);
  CHECK(standing("x86_64-avx2", Status::fail) == Standing::newly_found);
  CHECK(!standing("x86_64-avx2", Status::pass));
}
