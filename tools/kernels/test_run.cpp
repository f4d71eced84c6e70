#include "test_run.hpp"

#include <algorithm>

#include "case_results.hpp"
#include "files.hpp"
#include "launch_file.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

// The widest bound that the specification gives an ordinary built-in: that of pow and erf, and in half precision.
constexpr std::uint64_t default_ulps = 16;
constexpr std::uint64_t default_half_ulps = 4;

// Just above the least normal float.
constexpr double all_denormals = 1.2e-38;

std::shared_ptr<const fs::path> passing_folder(const Scratch& scratch) {
  return {new fs::path(scratch.new_folder()), [](const fs::path* folder) {
            std::error_code ignored;
            fs::remove_all(*folder, ignored);
            delete folder;
          }};
}

TestResult result_of_case(const CaseResult& ended) {
  switch (ended.status) {
    case Status::pass:
      return TestResult::right;
    case Status::skip:
      return TestResult::skipped;
    case Status::crash:
      return TestResult::crashed;
    case Status::timeout:
      return TestResult::timed_out;
    case Status::blocked:
      return TestResult::unusable;
    default:
      return ended.impact == Impact::refusal ? TestResult::refused : TestResult::wrong;
  }
}

bool is_misfit(const Attempt& attempt) { return attempt.status == Status::blocked && !attempt.blocked_by; }

}  // namespace

TestRun run_of_test(const Attempt& attempt, const LaunchTest& test) {
  // A fault in cleaning up belongs to no one test, and must not be lost.
  const CaseResult* ended = find_case(attempt.cases, test.id);
  const CaseResult* stray = find_case(attempt.cases, whole_case);
  if (!ended || (stray && is_finding(stray->status) && !is_finding(ended->status))) ended = stray;
  if (is_misfit(attempt)) return {TestResult::misfit, attempt.own_error.value_or(attempt.detail)};
  if (!ended) return {attempt.status == Status::skip ? TestResult::skipped : TestResult::unusable, attempt.detail};
  return {result_of_case(*ended), is_finding(ended->status) ? account_of(*ended) : ended->observed};
}

namespace {

// Whether all of the test's outputs were written in full.
bool find_outputs(TestRun& run, const fs::path& folder, const LaunchTest& test, size_t index) {
  for (const LaunchArgument& output : test.outputs) {
    std::error_code not_there;
    run.files.push_back(folder / output_name(index, output.index));
    if (fs::file_size(run.files.back(), not_there) != output.size()) return false;
  }
  return !test.outputs.empty();
}

}  // namespace

Outputs TestRun::outputs() const {
  Outputs all;
  for (const fs::path& file : files) {
    const std::string bytes = read_bytes(file, max_launch_data_bytes);
    all.emplace_back(bytes.begin(), bytes.end());
  }
  return all;
}

TestRuns run_tests(const UserKernel& kernel, const std::vector<size_t>& tests, const Target& target,
                   const Scratch& scratch, const RunAlone& run_alone) {
  if (tests.empty()) return {};
  const auto folder = passing_folder(scratch);
  Job job = target.job(Task::probe);
  job.launch = staged(kernel, scratch, *folder);
  job.launch.output_folder = folder->string();
  for (const size_t index : tests) job.cases.push_back(kernel.tests[index].id);
  const Attempt attempt = run_all_cases(job, run_alone);

  TestRuns runs;
  // One test that does not fit ends the whole job.
  if (is_misfit(attempt) && tests.size() > 1) {
    const auto middle = tests.begin() + tests.size() / 2;
    runs = run_tests(kernel, {tests.begin(), middle}, target, scratch, run_alone);
    runs.merge(run_tests(kernel, {middle, tests.end()}, target, scratch, run_alone));
    return runs;
  }
  for (const size_t index : tests) {
    const LaunchTest& test = kernel.tests[index];
    TestRun& run = runs[index] = run_of_test(attempt, test);
    if (is_trouble(run.result)) run.log = with_users_paths(attempt.log, kernel, scratch);
    const bool finished = !is_trouble(run.result) || run.result == TestResult::wrong;
    if (finished && find_outputs(run, *folder, test, index)) run.folder = folder;
    const bool nothing_judged =
        run.result == TestResult::right ? test.outputs.empty() : run.result == TestResult::skipped && run.folder;
    if (nothing_judged) {
      run.result = TestResult::ran;
      run.detail.clear();
    }
  }
  return runs;
}

TestRuns run_tests(const UserKernel& kernel, const std::vector<size_t>& tests, const Target& target,
                   const Supervision& supervision) {
  // One program is launched several times over, so its runs share a cache. The build that is reported had none.
  const std::string caches = target.device.id.text + "-" + std::to_string(fs::hash_value(kernel.file));
  return run_tests(kernel, tests, target, supervision.scratch,
                   [&](const Job& job) { return Worker(target.driver, supervision, caches).run(job); });
}

bool has_compared_output(const LaunchTest& test) {
  return std::any_of(test.outputs.begin(), test.outputs.end(), is_compared);
}

bool flushes_denormals(const Device& device) {
  constexpr std::uint64_t cl_fp_denorm = 1;
  return (info_of<std::uint64_t>(device, "CL_DEVICE_SINGLE_FP_CONFIG").value_or(0) & cl_fp_denorm) == 0;
}

LaunchTest with_default_tolerances(LaunchTest test, const std::vector<Target>& targets) {
  const bool one_flushes = std::any_of(targets.begin(), targets.end(),
                                       [](const Target& target) { return flushes_denormals(target.device); });
  for (LaunchArgument& output : test.outputs) {
    const Scalar scalar = output.type.scalar;
    if (!is_compared(output) || output.tolerance || !is_real(scalar)) continue;
    output.tolerance = Tolerance{.absolute = scalar == Scalar::f32 && one_flushes ? all_denormals : 0,
                                 .ulps = scalar == Scalar::f16 ? default_half_ulps : default_ulps};
  }
  return test;
}

std::optional<Discrepancy> difference_between(const LaunchTest& test, const Outputs& reference, const Outputs& other,
                                              Among among) {
  for (size_t i = 0; i < test.outputs.size(); ++i) {
    const LaunchArgument& output = test.outputs[i];
    if ((among == Among::compared_outputs && !is_compared(output)) || reference[i] == other[i]) continue;
    if (auto found = first_discrepancy(output, reference[i], other[i], output.tolerance.value_or(Tolerance{}))) {
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace clq
