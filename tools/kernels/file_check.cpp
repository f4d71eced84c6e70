#include "file_check.hpp"

#include <algorithm>

#include "includes.hpp"

namespace clq {
namespace {

DeviceRecord record_for(const DeviceCheck& build, const std::vector<TestCheck>& tests, const Knowledge& knowledge,
                        const Vocabulary& source) {
  DeviceRecord record{.touched = touched_findings(knowledge.answers_for(build.target.device), source),
                      .has_trouble = !build.as_expected};
  std::set<ProbeId> alike;
  const auto add_crash = [&](const std::string& detail, const std::string& log) {
    for (const ProbeId& probe : resembling_crashes(knowledge, record.touched, detail, log)) alike.insert(probe);
  };
  if (build.build.result == BuildResult::crashed) add_crash(build.build.detail, build.build.log);
  for (const TestCheck& test : tests) {
    if (test.cause != Blame::driver && test.cause != Blame::unknown) continue;
    for (const DeviceTest& one : test.devices) {
      if (one.device != &build || !is_trouble(one.run.result)) continue;
      record.has_trouble = true;
      if (one.run.result == TestResult::crashed) add_crash(one.run.detail, one.run.log);
    }
  }
  record.resembles = {alike.begin(), alike.end()};
  return record;
}

}  // namespace

bool FileCheck::is_red() const {
  return std::any_of(builds.begin(), builds.end(), [](const DeviceCheck& one) { return !one.as_expected; }) ||
         std::any_of(tests.begin(), tests.end(), [](const TestCheck& one) { return one.is_red(); });
}

bool FileCheck::was_tried() const {
  const auto has_run = [](const TestCheck& one) { return one.result != TestResult::skipped; };
  return std::any_of(builds.begin(), builds.end(), [&](const DeviceCheck& one) {
    if (one.build.result != BuildResult::built) return one.build.result >= BuildResult::refused;
    return tests.empty() || std::any_of(tests.begin(), tests.end(), has_run);
  });
}

FileCheck check_file(const UserKernel& kernel, const CheckMeans& means, size_t jobs) {
  FileCheck check{kernel, check_kernel(kernel, means.targets, means.supervision, jobs)};
  check.tests = check_tests(kernel, check.builds, means.inspector, means.supervision, jobs);
  const Vocabulary source(with_includes_inlined(kernel));
  for (const DeviceCheck& build : check.builds) {
    check.records.push_back(record_for(build, check.tests, means.knowledge, source));
  }
  return check;
}

}  // namespace clq
