#include "knowledge.hpp"

#include "catch.hpp"
#include "errors.hpp"

using namespace clq;

namespace {

Device pocl(const std::string& version, const std::string& model = "Ryzen") {
  return {.id = {version + model},
          .platform = "Portable Computing Language",
          .name = "cpu-" + model,
          .driver_version = version};
}

Matrix measured(const Device& device, Status status, bool flaky = false, const std::string& probe = "build.x") {
  return {.probes = {{.id = {probe}}},
          .devices = {device},
          .results = {{.probe = {probe}, .device = device.id, .status = status, .flaky = flaky}}};
}

bool gives(const std::vector<Matrix>& matrices, const Device& device, Verdict verdict, Match match,
           IfUnknown if_unknown = IfUnknown::off) {
  const Answer answer = Knowledge(matrices).answers_for(device, if_unknown).at(0);
  UNSCOPED_INFO(name_of(answer.verdict) << ", " << name_of(answer.match));
  return answer.verdict == verdict && answer.match == match;
}

Verdict from_figures(const std::string& probe, const std::map<std::string, InfoValue>& info) {
  return Knowledge({}, {{.id = {probe}}}).answers_for({.info = info}).at(0).verdict;
}

}  // namespace

TEST_CASE("a measured device is answered from its own cell") {
  const Device device = pocl("3.1");
  for (const Status status : {Status::quirk, Status::fail, Status::crash, Status::timeout}) {
    CHECK(gives({measured(device, status)}, device, Verdict::affected, Match::same_build));
  }
  CHECK(gives({measured(device, Status::pass)}, device, Verdict::unaffected, Match::same_build));
  CHECK(gives({measured(device, Status::pass, true)}, device, Verdict::affected, Match::same_build));
  for (const Status status : {Status::skip, Status::blocked}) {
    CHECK(gives({measured(device, status), measured(pocl("3.1", "Xeon"), Status::pass)}, device, Verdict::unknown,
                Match::no_verdict));
  }
}

TEST_CASE("the closest column decides, and equally close ones must agree") {
  const std::vector matrices{measured(pocl("5.0+debian"), Status::fail), measured(pocl("5.0"), Status::pass)};
  CHECK(gives(matrices, pocl("5.0"), Verdict::unaffected, Match::same_build));
  CHECK(gives(matrices, pocl("5.0+other"), Verdict::unknown, Match::conflict));
  CHECK(gives(matrices, pocl("5.0", "Xeon"), Verdict::unknown, Match::conflict));
  CHECK(gives({matrices[0]}, pocl("5.0"), Verdict::affected, Match::same_release));
  CHECK(gives({matrices[0]}, pocl("5.0", "Xeon"), Verdict::affected, Match::other_model));
  CHECK(gives({matrices[1]}, pocl("5.0", "Xeon"), Verdict::unknown, Match::other_model));
  CHECK(gives(matrices, pocl("5.0+other"), Verdict::affected, Match::nearest_release, IfUnknown::nearest));
  CHECK(gives({matrices[1], measured(pocl("5.0"), Status::crash)}, pocl("5.0"), Verdict::affected, Match::same_build));
}

TEST_CASE("a release is affected between its two nearest neighbours only if both are") {
  const std::vector matrices{measured(pocl("10.0"), Status::fail), measured(pocl("1.8"), Status::fail),
                             measured(pocl("6.0"), Status::pass),  measured(pocl("3.1"), Status::fail),
                             measured(pocl("7.0"), Status::pass),  measured(pocl("2.5"), Status::blocked)};
  CHECK(gives(matrices, pocl("2.0"), Verdict::affected, Match::between_releases));
  CHECK(gives(matrices, pocl("3.1-rc1", "Xeon"), Verdict::affected, Match::between_releases));
  for (const char* version : {"1.7", "4.0", "6.5", "8.0", "11.0"}) {
    INFO(version);
    CHECK(gives(matrices, pocl(version), Verdict::unknown, Match::other_releases));
  }
}

TEST_CASE("the nearest release lends its finding, and never its pass") {
  const std::vector matrices{measured(pocl("3.0"), Status::fail), measured(pocl("3.1"), Status::pass),
                             measured(pocl("7.1"), Status::fail), measured(pocl("9.0"), Status::skip),
                             measured(pocl("9.4"), Status::fail)};
  for (const char* version : {"1.8", "5.0", "6.0", "7.0", "7.2", "9.3", "12.0"}) {
    INFO(version);
    const Answer answer = Knowledge(matrices).answers_for(pocl(version)).at(0);
    CHECK((answer.verdict == Verdict::affected && answer.inferred && answer.switch_on));
  }
  for (const char* version : {"3.2", "4.0"}) {
    INFO(version);
    CHECK(gives(matrices, pocl(version), Verdict::unknown, Match::other_releases, IfUnknown::nearest));
  }
  CHECK(gives(matrices, pocl("9.0"), Verdict::unknown, Match::no_verdict, IfUnknown::nearest));
}

TEST_CASE("a workaround that failed is never switched on") {
  Matrix matrix = measured(pocl("3.1"), Status::fail);
  matrix.results[0].workaround = WorkaroundResult::fails;
  for (const char* version : {"3.1", "3.2"}) {
    const Answer answer = Knowledge({matrix}).answers_for(pocl(version), IfUnknown::on).at(0);
    CHECK((answer.verdict == Verdict::affected && !answer.switch_on));
  }
}

TEST_CASE("a pass on one instruction set clears no other") {
  const std::vector on_haswell{measured(pocl("6.0", "haswell-AMD EPYC"), Status::pass)};
  CHECK(gives(on_haswell, pocl("6.0", "haswell-AMD EPYC"), Verdict::unaffected, Match::same_build));
  CHECK(gives(on_haswell, pocl("6.0", "skylake-avx512-AMD EPYC"), Verdict::unknown, Match::other_model));

  Device intel{.platform = "Intel(R) OpenCL",
               .name = "AMD EPYC",
               .driver_version = "2022.14.7.0.30_160000",
               .info = {{"CL_DEVICE_TYPE", std::uint64_t{2}}}};
  const std::vector untold{measured(intel, Status::pass)};
  intel.instruction_set = "x86_64-avx2";
  const std::vector on_avx2{measured(intel, Status::pass)};
  CHECK(gives(on_avx2, intel, Verdict::unaffected, Match::same_build));
  intel.instruction_set = "x86_64-avx512";
  CHECK(gives(on_avx2, intel, Verdict::unknown, Match::other_model));
  CHECK(gives(untold, intel, Verdict::unknown, Match::other_model));
}

TEST_CASE("a column with settings answers only for those settings") {
  Device layered = pocl("3.1");
  layered.settings = {{"OPENCL_LAYERS", "validation.so"}};
  CHECK(gives({measured(layered, Status::pass)}, layered, Verdict::unaffected, Match::same_build));
  CHECK(gives({measured(layered, Status::pass)}, pocl("3.1"), Verdict::unknown, Match::none));
  CHECK(gives({measured(layered, Status::fail)}, pocl("3.1"), Verdict::unknown, Match::none, IfUnknown::nearest));
  CHECK(gives({measured(pocl("3.1"), Status::pass)}, layered, Verdict::unknown, Match::other_model));
}

TEST_CASE("ROCm's fallback number is no release") {
  const Device rocm{
      .platform = "AMD Accelerated Parallel Processing", .name = "gfx1100", .driver_version = "3581.0 (HSA1.1,LC)"};
  CHECK(gives({measured(rocm, Status::pass)}, rocm, Verdict::unknown, Match::same_strings));
}

TEST_CASE("other drivers and emulated columns are no evidence") {
  Device emulated = pocl("3.1");
  emulated.emulated = true;
  CHECK(gives({measured(emulated, Status::fail)}, pocl("3.1"), Verdict::unknown, Match::none));
  CHECK(gives({measured(pocl("3.1"), Status::pass)}, emulated, Verdict::unknown, Match::emulated));
  const Device on_cuda{.platform = "Portable Computing Language", .name = "NVIDIA A100", .driver_version = "3.1"};
  CHECK(gives({measured(pocl("3.1"), Status::fail)}, on_cuda, Verdict::unknown, Match::none));
  const Device nameless{.name = "A", .driver_version = "1"};
  CHECK(gives({measured(nameless, Status::fail)}, nameless, Verdict::unknown, Match::none));
}

TEST_CASE("strings that do not tell releases apart give only an inference") {
  Device device{.platform = "OpenCLOn12", .name = "A", .driver_version = "1.1.0"};
  const Matrix matrix = measured(device, Status::fail);
  CHECK(gives({matrix}, device, Verdict::affected, Match::same_strings));
  device.driver_version = "1.2.0";
  CHECK(gives({matrix}, device, Verdict::unknown, Match::none));
}

TEST_CASE("a device's own figures outweigh a column") {
  Device device = pocl("3.1");
  const Matrix matrix = measured(device, Status::pass, false, "limits.work-group-size-above-one");
  device.info["CL_DEVICE_MAX_WORK_GROUP_SIZE"] = std::uint64_t{1};
  CHECK(gives({matrix}, device, Verdict::affected, Match::figures));
}

TEST_CASE("figures answer only what they show") {
  using Number = std::uint64_t;
  CHECK(from_figures("limits.work-group-size-above-one", {{"CL_DEVICE_MAX_WORK_GROUP_SIZE", Number{2}}}) ==
        Verdict::unaffected);
  CHECK(from_figures("limits.work-group-size-above-one", {}) == Verdict::unknown);
  const std::string images = "limits.image-limits-without-support";
  CHECK(from_figures(images, {{"CL_DEVICE_IMAGE_SUPPORT", false}, {"CL_DEVICE_MAX_SAMPLERS", Number{128}}}) ==
        Verdict::affected);
  CHECK(from_figures(images, {{"CL_DEVICE_IMAGE_SUPPORT", false}, {"CL_DEVICE_MAX_SAMPLERS", Number{0}}}) ==
        Verdict::unknown);
  CHECK(from_figures("limits.large-matrix", {{"CL_DEVICE_MAX_MEM_ALLOC_SIZE", Number{399999999}}}) ==
        Verdict::affected);
  CHECK(from_figures("limits.large-matrix", {{"CL_DEVICE_MAX_MEM_ALLOC_SIZE", Number{400000000}}}) == Verdict::unknown);
  CHECK(from_figures("limits.memory-sizes-nest", {{"CL_DEVICE_MAX_MEM_ALLOC_SIZE", Number{1} << 33},
                                                  {"CL_DEVICE_ADDRESS_BITS", Number{32}}}) == Verdict::affected);
  CHECK(from_figures("limits.byte-order", {{"CL_DEVICE_ENDIAN_LITTLE", false}}) == Verdict::unknown);
}

TEST_CASE("each probe has a macro of its own") {
  CHECK(macro_name({"limits.large-matrix"}) == "CLQUIRKS_LIMITS_LARGE_MATRIX");
  CHECK(macro_name({"affected"}) == "CLQUIRKS_PROBE_AFFECTED");
  CHECK_THROWS_AS(Knowledge({}, {{.id = {"build.a-b"}}, {.id = {"build.a.b"}}}), InputError);
}
