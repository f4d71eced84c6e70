#include "reduction.hpp"

#include <dirent.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "errors.hpp"
#include "files.hpp"
#include "includes.hpp"
#include "installation.hpp"
#include "model_json.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr const char* candidate_name = "candidate.cl";

// What a judge, which is a process of its own, needs to know.
struct Plan {
  std::vector<Target> targets;  // The broken one, and then the witness if there is one.
  std::string signature;
  std::string options;
  fs::path kernel_folder;
  fs::path working_folder;  // Relative paths in the options start here.
  std::optional<double> timeout;
};

Json plan_json(const Plan& plan) {
  Json targets = Json::array();
  for (const Target& target : plan.targets) {
    targets.push_back({{"device", target.device}, {"library", target.driver.library}, {"index", target.index}});
  }
  return {{"targets", targets},
          {"signature", plan.signature},
          {"options", plan.options},
          {"kernel_folder", plan.kernel_folder.string()},
          {"working_folder", plan.working_folder.string()},
          {"timeout", plan.timeout.value_or(2 * long_allowance)}};
}

Plan read_plan(const fs::path& file) {
  const Json json = Json::parse(read_file(file, max_kernel_bytes));
  const auto text = [&](const char* key) { return json.at(key).get<std::string>(); };
  Plan plan{{},
            text("signature"),
            text("options"),
            text("kernel_folder"),
            text("working_folder"),
            json.at("timeout").get<double>()};
  for (const Json& target : json.at("targets")) {
    plan.targets.push_back({target.at("device").get<Device>(), {.library = target.at("library")}, target.at("index")});
  }
  return plan;
}

bool shows_failure(const Plan& plan, const std::string& source, const Scratch& scratch) {
  const auto build_on = [&](const Target& target) {
    return build_kernel({source, plan.options, plan.kernel_folder}, target, {scratch, plan.timeout});
  };
  // An empty source is an error of its own to clCreateProgramWithSource.
  return !trim(source).empty() && failure_signature(build_on(plan.targets.at(0))) == plan.signature &&
         (plan.targets.size() == 1 || build_on(plan.targets[1]).result == BuildResult::built);
}

// Judges leave each candidate that they accept in one folder, named so that the smallest sorts first. C-Vise's own
// file may be half written when it is stopped.
fs::path accepted_folder(const fs::path& plan_file) { return plan_file.parent_path() / "accepted"; }

bool take_smallest(const fs::path& plan_file, std::string& source) {
  const auto accepted = files_in(accepted_folder(plan_file), ".cl");
  if (accepted.empty() || fs::file_size(accepted[0]) >= source.size()) return false;
  source = read_file(accepted[0], 2 * max_kernel_bytes);
  return true;
}

void run_cvise(Reduction& reduction, const Plan& plan, const Scratch& scratch, size_t jobs,
               const std::function<void()>& on_progress) {
  const fs::path folder = scratch.new_folder(), plan_file = folder / "plan.json", judge = folder / "judge.sh";
  make_folder(accepted_folder(plan_file));
  replace_files({{folder / candidate_name, reduction.source},
                 {plan_file, json_text(plan_json(plan))},
                 {judge, fmt::format("#!/bin/sh\nexec {} {} {}\n", shell_quote(this_program().string()), judge_command,
                                     shell_quote(plan_file.string()))}});
  fs::permissions(judge, fs::perms::owner_all);

  // C-Vise makes a socket in TMPDIR, and a socket's path has at most 107 bytes. This name for the folder is short.
  const std::unique_ptr<DIR, int (*)(DIR*)> temporary(opendir(scratch.new_folder().c_str()), closedir);
  if (!temporary) throw InputError("cannot open a temporary folder in " + scratch.path().string());
  Process cvise({.arguments = {"cvise", "--tidy", "--skip-key-off", "--shaddap", "--skip-interestingness-test-check",
                               "--pass-group", "opencl-120", "--n", std::to_string(jobs), "--timeout", "600", judge,
                               candidate_name},
                 .environment = {{"TMPDIR", fmt::format("/proc/{}/fd/{}", getpid(), dirfd(temporary.get()))}},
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
  if (shows_failure(plan, last, scratch)) reduction.source = last;
  reduction.stopped.clear();
}

}  // namespace

void require_cvise() {
  try {
    const Process started({.arguments = {"cvise", "--version"}});
  } catch (const InputError&) {
    throw InputError("--reduce needs C-Vise: install the package cvise (`apt install cvise` on Debian and Ubuntu)");
  }
}

std::optional<Reduction> plan_reduction(const UserKernel& kernel, const std::vector<DeviceCheck>& checks) {
  const auto by_result = [](const DeviceCheck& a, const DeviceCheck& b) { return a.build.result < b.build.result; };
  const auto worst = std::max_element(checks.begin(), checks.end(), by_result);
  if (worst == checks.end() || worst->build.result < BuildResult::refused) return std::nullopt;
  Reduction reduction{.broken = &*worst, .source = kernel.source, .stopped = "it was still running"};
  // Each candidate is built on the witness too, so the quickest serves best.
  for (const DeviceCheck& check : checks) {
    if (check.build.result != BuildResult::built) continue;
    if (!reduction.witness || check.build.seconds < reduction.witness->build.seconds) reduction.witness = &check;
  }
  return reduction;
}

void reduce(Reduction& reduction, const UserKernel& kernel, const Supervision& supervision, size_t jobs,
            const std::function<void()>& on_progress) {
  Plan plan{{reduction.broken->target},
            failure_signature(reduction.broken->build),
            kernel.options,
            kernel.folder,
            fs::current_path(),
            supervision.timeout};
  if (reduction.witness) plan.targets.push_back(reduction.witness->target);
  try {
    const std::string whole = with_includes_inlined(kernel);
    if (shows_failure(plan, whole, supervision.scratch)) {
      reduction.source = whole;
    } else if (whole == kernel.source || !shows_failure(plan, kernel.source, supervision.scratch)) {
      reduction.stopped = "the failure did not happen again in the same way";
      return;
    }
    run_cvise(reduction, plan, supervision.scratch, jobs, on_progress);
  } catch (const Interrupted& interruption) {
    reduction.stopped = "it was interrupted";
    reduction.interruption = interruption;
  }
}

bool judge_candidate(const fs::path& plan_file) {
  const Plan plan = read_plan(plan_file);
  const std::string source = read_file(candidate_name, 2 * max_kernel_bytes);
  fs::current_path(plan.working_folder);
  if (!shows_failure(plan, source, Scratch())) return false;
  replace_files({{accepted_folder(plan_file) / fmt::format("{:010}.cl", source.size()), source}});
  return true;
}

}  // namespace clq
