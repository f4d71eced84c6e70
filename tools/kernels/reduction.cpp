#include "reduction.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "errors.hpp"
#include "files.hpp"
#include "includes.hpp"
#include "installation.hpp"
#include "launch_file.hpp"
#include "pruning.hpp"
#include "system.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr const char* candidate_name = "candidate.cl";

// Judges leave each candidate that they accept in one folder, named so that the smallest sorts first. C-Vise's own
// file may be half written when it is stopped.
fs::path accepted_folder(const fs::path& plan_file) { return plan_file.parent_path() / "accepted"; }

bool take_smallest(const fs::path& plan_file, std::string& source) {
  const auto accepted = files_in(accepted_folder(plan_file), ".cl");
  if (accepted.empty() || fs::file_size(accepted[0]) >= source.size()) return false;
  source = read_file(accepted[0], 2 * max_kernel_bytes);
  return true;
}

void run_cvise(Reduction& reduction, const Scratch& scratch, size_t jobs, const std::function<void()>& on_progress) {
  const fs::path folder = scratch.new_folder(), plan_file = folder / "plan.json", judge = folder / "judge.sh";
  make_folder(accepted_folder(plan_file));
  replace_files(
      {{folder / candidate_name, reduction.source},
       {plan_file, criteria_text(reduction.criteria)},
       {judge, fmt::format("#!/bin/sh\nexec {} {} {} {}\n", shell_quote(this_program().string()), judge_command,
                           shell_quote(plan_file.string()), shell_quote(fs::current_path().string()))}});
  fs::permissions(judge, fs::perms::owner_all);

  // C-Vise makes a socket in TMPDIR, and a socket's path has at most 107 bytes.
  Process cvise({.arguments = {"cvise", "--tidy", "--skip-key-off", "--shaddap", "--skip-interestingness-test-check",
                               "--pass-group", "opencl-120", "--n", std::to_string(jobs), "--timeout", "600",
                               judge.string(), candidate_name},
                 .environment = {{"TMPDIR", short_name_for(scratch.new_folder())}},
                 .folder = folder});
  while (!cvise.ending()) {
    cvise.receive(200ms);
    if (take_smallest(plan_file, reduction.source)) on_progress();
    check_for_interruption();
  }
  if (cvise.ending()->code != 0 || cvise.ending()->signal != 0) {
    reduction.stopped = "C-Vise failed: " + one_line(split(trim(cvise.output()), '\n').back());
    return;
  }
  // Its last pass lays the source out for reading, which may add a few bytes.
  const std::string last = read_file(folder / candidate_name, 2 * max_kernel_bytes);
  if (meets(reduction.criteria, last, scratch)) reduction.source = last;
  reduction.stopped.clear();
}

// Each candidate is tried on the witness too, so the quickest serves best.
std::optional<Target> quickest_of(const std::vector<const DeviceCheck*>& devices) {
  const auto quickest = std::min_element(devices.begin(), devices.end(),
                                         [](auto* a, auto* b) { return a->build.seconds < b->build.seconds; });
  return quickest == devices.end() ? std::nullopt : std::optional((*quickest)->target);
}

Reduction build_reduction(const FileCheck& file, const DeviceCheck& broken) {
  std::vector<const DeviceCheck*> witnesses;
  for (const DeviceCheck& check : file.builds) {
    if (check.build.result == BuildResult::built) witnesses.push_back(&check);
  }
  Criteria criteria{file.kernel, broken.target, quickest_of(witnesses), {}, failure_signature(broken.build)};
  criteria.kernel.tests.clear();
  return {&file, &broken, nullptr, criteria};
}

// What the majority gave becomes what is expected, so that the result can be judged on one device.
std::optional<Reduction> launch_reduction(const FileCheck& file, const TestCheck& check, const DeviceTest& broken,
                                          const Inspector& inspector) {
  const bool has_suspect = check.cause == Blame::driver || check.cause == Blame::unknown;
  if (!has_suspect || !check.inspection.is_clean() || check.test.expects_failure) return std::nullopt;
  LaunchTest test = check.test;
  TestRun failure = broken.run;
  if (check.majority) {
    const Outputs agreed = check.majority->outputs();
    for (size_t i = 0; i < agreed.size(); ++i) {
      if (!is_compared(test.outputs[i])) continue;
      test.outputs[i].filling = Filling::listed;
      test.outputs[i].bytes = agreed[i];
    }
    const auto found = failure.result == TestResult::differs
                           ? difference_between(test, agreed, failure.outputs(), Among::all_outputs)
                           : std::nullopt;
    if (found) failure = {TestResult::wrong, account_of(*found)};
  }
  if (failure.result == TestResult::differs) return std::nullopt;

  const auto passes = [&](const TestRun& run) {
    if (run.result == TestResult::skipped || is_trouble(run.result)) return false;
    return !check.majority || !difference_between(test, check.majority->outputs(), run.outputs(), Among::all_outputs);
  };
  std::vector<const DeviceCheck*> witnesses;
  for (const DeviceTest& one : check.devices) {
    if (passes(one.run)) witnesses.push_back(one.device);
  }
  // Oclgrind runs every candidate anyway, but a real device vouches for more.
  auto witness = quickest_of(witnesses);
  if (!witness && passes(check.inspection.run)) witness = inspector.oclgrind;
  if (!witness) return std::nullopt;
  Criteria criteria{file.kernel, broken.device->target, witness, inspector, failure_signature(failure)};
  criteria.kernel.tests = {test};
  return Reduction{&file, broken.device, &broken, criteria};
}

// Gives the criteria a file that holds their one test and nothing else.
void restate(Criteria& criteria, const Scratch& scratch) {
  const fs::path file = scratch.new_folder() / "launch.cl";
  Launch bare = criteria.kernel;
  bare.source = "// Each candidate stands in for the source.";
  bare.options.clear();
  replace_files({{file, launch_text(bare)}});
  criteria.kernel.file = file;
  criteria.kernel.tests = read_launch(file).tests;
}

// Takes the headers in, if the failure stays, so that the result stands alone. Preprocessing is best, since it drops
// what is for other systems and shows which functions the macros name. False if the failure does not show at all.
bool make_whole(Reduction& reduction, const Scratch& scratch) {
  const UserKernel kernel = reduction.criteria.kernel;
  const std::string inlined = with_includes_inlined(kernel);
  Criteria alone = reduction.criteria;
  if (reduction.launch) alone.kernel.options = without_include_folders(kernel.options);
  for (const auto& whole : {preprocessed(kernel, alone.broken.device, scratch), std::optional(inlined)}) {
    if (!whole || !meets(alone, *whole, scratch)) continue;
    reduction.criteria = alone;
    reduction.source = *whole;
    return true;
  }
  return inlined != kernel.source && meets(reduction.criteria, kernel.source, scratch);
}

}  // namespace

std::string Reduction::text() const {
  if (!launch) return source;
  Launch reduced = criteria.kernel;
  reduced.source = source;
  return launch_text(reduced);
}

void require_cvise() {
  try {
    const Process started({.arguments = {"cvise", "--version"}});
  } catch (const InputError&) {
    throw InputError("--reduce needs C-Vise: install the package cvise (`apt install cvise` on Debian and Ubuntu)");
  }
}

std::optional<Reduction> plan_reduction(const std::vector<FileCheck>& files, const CheckMeans& means) {
  std::optional<Reduction> worst;
  for (const FileCheck& file : files) {
    for (const DeviceCheck& check : file.builds) {
      if (check.as_expected || check.build.result < BuildResult::refused) continue;
      if (!worst || check.build.result > worst->broken->build.result) worst = build_reduction(file, check);
    }
  }
  for (const FileCheck& file : files) {
    for (const TestCheck& test : file.tests) {
      for (const DeviceTest& one : test.devices) {
        if (one.run.result < TestResult::differs) continue;
        if (worst && (!worst->launch || one.run.result <= worst->launch->run.result)) continue;
        if (auto possible = launch_reduction(file, test, one, means.inspector)) worst = std::move(possible);
      }
    }
  }
  if (!worst) return std::nullopt;
  worst->criteria.timeout = means.supervision.timeout;
  worst->source = worst->file->kernel.source;
  worst->stopped = "it was still running";
  return worst;
}

void reduce(Reduction& reduction, const Scratch& scratch, size_t jobs, const std::function<void()>& on_progress) {
  try {
    restate(reduction.criteria, scratch);
    if (!make_whole(reduction, scratch)) {
      reduction.stopped = "the failure did not happen again in the same way";
      return;
    }
    const std::string whole = reduction.source;
    pruned(whole, [&](const std::string& smaller) {
      if (!meets(reduction.criteria, smaller, scratch)) return false;
      reduction.source = smaller;
      on_progress();
      return true;
    });
    run_cvise(reduction, scratch, jobs, on_progress);
  } catch (const Interrupted& interruption) {
    reduction.stopped = "it was interrupted";
    reduction.interruption = interruption;
  } catch (const InputError& error) {
    reduction.stopped = error.what();
  }
}

bool judge_candidate(const fs::path& plan_file, const fs::path& working_folder) {
  const Criteria criteria = parse_criteria(read_file(plan_file, max_kernel_bytes));
  const std::string source = read_file(candidate_name, 2 * max_kernel_bytes);
  // Relative paths in the options start there.
  fs::current_path(working_folder);
  if (!meets(criteria, source, Scratch())) return false;
  replace_files({{accepted_folder(plan_file) / fmt::format("{:010}.cl", source.size()), source}});
  return true;
}

}  // namespace clq
