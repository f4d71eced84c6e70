#include "catch.hpp"
#include "driver_identity.hpp"

using namespace clq;

// tests/cli/test_query.py reads the families, releases and models of tests/fixtures/identities.json.

namespace {

DriverIdentity release(const std::string& platform, const std::string& version) {
  return identify({.platform = platform,
                   .platform_version = version,
                   .name = "cpu",
                   .driver_version = version,
                   .info = {{"CL_DEVICE_VERSION", version}}});
}

}  // namespace

TEST_CASE("releases are ordered as their vendors mean them") {
  const std::vector<std::pair<std::string, std::vector<std::string>>> series{
      {"Portable Computing Language", {"0.9", "0.10-pre", "0.14", "3.0-rc2", "3.0", "3.1+debian", "10.0"}},
      {"NVIDIA CUDA", {"440.64", "440.100", "455.23.05", "455.38", "455.45.01"}},
      {"rusticl", {"23.1.9", "23.2.0-devel", "23.2.0", "25.0.7-0ubuntu0.24.04.2"}},
      {"Intel(R) OpenCL", {"18.1.0.0920", "2022.14.7.0.30_160000", "2022.14.10.0.20_160000"}},
      {"Intel(R) OpenCL Graphics", {"20.47.18513", "22.43.30", "23.05.25593.11", "24.39.31294.12", "24.39.31294.20"}},
      {"Intel(R) OpenCL Graphics", {"30.0.100.9684", "27.20.100.9749", "31.0.101.4032"}},
      {"Apple", {"1.2 (Dec 21 2020 17:26:51)", "1.2 (May  8 2021 03:14:28)", "1.2 (Oct  1 2021 19:40:58)"}},
      {"ARM Platform", {"OpenCL 2.1 v1.g6p0-01eac0", "OpenCL 2.1 v1.g6p1-01eac0", "OpenCL 3.0 v1.g13p0-01eac0"}},
      {"PowerVR", {"1.9@4917962", "1.19@6345021", "24.1@6554834"}}};
  for (const auto& [platform, versions] : series) {
    for (size_t i = 0; i < versions.size(); ++i) {
      for (size_t j = 0; j < versions.size(); ++j) {
        INFO(versions[i] << " against " << versions[j]);
        CHECK((compare_releases(release(platform, versions[i]), release(platform, versions[j])) == (i <=> j)));
      }
    }
  }
}

TEST_CASE("numbers that say nothing of order give none") {
  const std::vector<std::array<std::string, 3>> pairs{
      {"AMD Accelerated Parallel Processing", "3452.0 (HSA1.1,LC)", "3602.0 (HSA1.1,LC)"},
      {"AMD Accelerated Parallel Processing", "3581.0 (HSA1.1,LC)", "3581.0 (HSA1.1,LC)"},
      {"AMD Accelerated Parallel Processing", "1912.5 (VM)", "3516.0 (PAL,HSAIL)"},
      {"Intel(R) OpenCL", "1.2.0.43", "3.0.1.10123"},
      {"Intel(R) OpenCL Graphics", "1.0.0", "20.47.18513"},
      {"Intel(R) OpenCL Graphics", "22.43.30", "22.43.24595"},
      {"ARM Platform", "OpenCL 2.1 v1.r26p0-01eac0", "OpenCL 3.0 v1.g13p0-01eac0"},
      {"Apple", "1.2 1.0", "1.2 1.0"},
      {"Acme", "1.0", "2.0"}};
  for (const auto& [platform, a, b] : pairs) {
    INFO(a << " against " << b);
    CHECK((compare_releases(release(platform, a), release(platform, b)) == std::partial_ordering::unordered));
  }
}

TEST_CASE("what a distribution or the faulty driver appends is the same release") {
  const auto plain = release("Portable Computing Language", "3.1");
  for (const char* version : {"3.1+debian", "3.1 slow-queue"}) {
    CHECK(std::is_eq(compare_releases(plain, release("Portable Computing Language", version))));
  }
}

TEST_CASE("zeros before NEO's build number change nothing") {
  const std::string neo = "Intel(R) OpenCL Graphics";
  CHECK(std::is_eq(compare_releases(release(neo, "24.39.031294"), release(neo, "24.39.31294"))));
}
