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

TEST_CASE("a baseline that names an instruction set is for that processor alone") {
  Device any_cpu{.platform = "Intel(R) OpenCL",
                 .name = "EPYC",
                 .driver_version = "2022.1",
                 .info = {{"CL_DEVICE_TYPE", std::uint64_t{2}}}};
  Device epyc = any_cpu;
  epyc.instruction_set = "x86_64-avx512";
  const std::vector<Baseline> baselines{{"any", any_cpu}, {"epyc", epyc}};
  CHECK(baseline_for(epyc, baselines)->file == "epyc");
  Device xeon = epyc;
  xeon.name = "Xeon";
  CHECK(baseline_for(xeon, baselines)->file == "any");
  epyc.instruction_set = "x86_64-avx2";
  CHECK(baseline_for(epyc, baselines)->file == "any");
}
