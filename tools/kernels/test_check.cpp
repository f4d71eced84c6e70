#include "test_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "cause.hpp"
#include "parallel.hpp"
#include "rounding.hpp"

namespace clq {
namespace {

// Every launch of a file's tests on one device.
struct DeviceRuns {
  const DeviceCheck* device = nullptr;
  TestRuns first;
  TestRuns second;   // Of those that are compared, or were wrong.
  TestRuns toggled;  // Of those that are compared: with the optimiser off, or on if the options have it off.
  std::string toggled_options;
};

// One set of outputs in a comparison.
struct Ballot {
  std::string label;
  Party party;
  TestRun run;
  DeviceTest* owner = nullptr;  // Null for Oclgrind, unless it is one of the devices.
};

DeviceRuns runs_on(const DeviceCheck& device, const UserKernel& kernel, const std::vector<size_t>& all,
                   const Supervision& supervision) {
  DeviceRuns runs{&device, run_tests(kernel, all, device.target, supervision)};
  std::vector<size_t> compared;
  std::vector<size_t> repeated;
  for (const auto& [index, run] : runs.first) {
    if (!run.has_outputs()) continue;
    const bool is_to_compare = has_compared_output(kernel.tests[index]);
    if (is_to_compare) compared.push_back(index);
    if (is_to_compare || run.result == TestResult::wrong) repeated.push_back(index);
  }
  runs.second = run_tests(kernel, repeated, device.target, supervision);
  runs.toggled_options = usual_remedies(kernel.options, device.target.device).front().options;
  runs.toggled = run_tests(with_options(kernel, runs.toggled_options), compared, device.target, supervision);
  return runs;
}

// Judges one test, from launches that have been made already.
class Hearing {
 public:
  Hearing(TestCheck& check, const UserKernel& kernel, const Inspector& inspector, const Supervision& supervision)
      : check_(check), kernel_(kernel), inspector_(inspector), supervision_(supervision) {}

  void hold(const std::vector<DeviceRuns>& all_runs) {
    check_.devices.reserve(all_runs.size());
    for (const DeviceRuns& runs : all_runs) take(runs);
    const auto is_of_oclgrind = [](const Ballot& ballot) { return is_oclgrind(ballot.party.target.device); };
    const size_t own_ballots = ballots_.size();
    if (check_.inspection.run.has_outputs() && std::none_of(ballots_.begin(), ballots_.end(), is_of_oclgrind)) {
      const Party oclgrind{*inspector_.oclgrind, options_for_inspection(kernel_.options)};
      ballots_.push_back({"Oclgrind", oclgrind, check_.inspection.run});
    }
    if (has_compared_output(check_.test) && own_ballots > 0) count_ballots();
    if (is_steady_ && check_.inspection.flaws.empty() && !check_.test.expects_failure) excuse_rounding();
    for (const DeviceTest& one : check_.devices) check_.result = std::max(check_.result, one.run.result);
    assign_cause(check_, kernel_);
  }

 private:
  void take(const DeviceRuns& runs) {
    const Target& target = runs.device->target;
    DeviceTest& one = check_.devices.emplace_back(DeviceTest{runs.device, runs.first.at(check_.index)});
    if (!one.run.has_outputs()) return;
    if (const auto second = runs.second.find(check_.index); second != runs.second.end()) {
      if (!repeats(one.run, second->second)) return;
    }
    ballots_.push_back({target.device.id.text, {target, kernel_.options}, one.run, &one});
    const auto toggled = runs.toggled.find(check_.index);
    if (toggled == runs.toggled.end()) return;
    const bool is_off = runs.toggled_options.find(no_optimisation) != std::string::npos;
    const std::string label =
        fmt::format("{} {} {}", target.device.id.text, is_off ? "with" : "without", no_optimisation);
    if (toggled->second.has_outputs()) {
      ballots_.push_back({label, {target, runs.toggled_options}, toggled->second, &one});
    } else {
      check_.notes.push_back(fmt::format("{} gave nothing to compare: {}.", label, toggled->second.detail));
    }
  }

  bool repeats(TestRun& first, const TestRun& second) {
    std::string change = second.detail;
    if (second.has_outputs()) {
      const auto found = difference_between(check_.test, first.outputs(), second.outputs(), Among::all_outputs);
      if (!found) return true;
      change = account_of(*found);
    }
    is_steady_ = false;
    if (first.result == TestResult::wrong) {
      first.detail += "; a second run did not give the same";
    } else {
      first.result = TestResult::unrepeatable;
      first.detail = "from its first run to its second: " + change;
    }
    return false;
  }

  // Each ballot joins the first camp whose founder it agrees with. The largest camp comes first.
  std::vector<std::vector<const Ballot*>> camps() const {
    std::vector<std::vector<const Ballot*>> all;
    for (const Ballot& ballot : ballots_) {
      const auto camp = std::find_if(all.begin(), all.end(), [&](auto& one) { return !difference(*one[0], ballot); });
      (camp == all.end() ? all.emplace_back() : *camp).push_back(&ballot);
    }
    std::stable_sort(all.begin(), all.end(), [](auto& a, auto& b) { return a.size() > b.size(); });
    return all;
  }

  std::optional<Discrepancy> difference(const Ballot& reference, const Ballot& other) const {
    return difference_between(check_.test, reference.run.outputs(), other.run.outputs(), Among::compared_outputs);
  }

  void count_ballots() {
    auto all = camps();
    // Oclgrind has faults of its own. It breaks ties, and makes no quarrel among devices that have none.
    const auto is_oclgrind_alone = [](const auto& camp) { return camp.size() == 1 && !camp[0]->owner; };
    const bool oclgrind_dissents = std::erase_if(all, is_oclgrind_alone) > 0;
    if (all.size() == 1) return record_agreement(all[0], oclgrind_dissents);

    const bool is_tie = all[0].size() == all[1].size();
    anchor_ = all[0][0];
    if (!is_tie) check_.majority = anchor_->run;
    for (size_t i = 0; i < all.size(); ++i) {
      const Ballot& reference = i == 0 ? *all[1][0] : *anchor_;
      for (const Ballot* ballot : all[i]) {
        if (i > 0) dissenters_.push_back(ballot);
        // A device that is wholly in the minority is named once.
        const auto is_of_its_device = [&](const Ballot* other) { return other->owner == ballot->owner; };
        const bool is_first = *std::find_if(all[i].begin(), all[i].end(), is_of_its_device) == ballot;
        if (i > 0 && !is_tie && is_first) check_.minority.push_back(ballot->label);
        if (!ballot->owner || is_trouble(ballot->owner->run.result)) continue;
        TestRun& run = ballot->owner->run;
        run.result = i > 0 || is_tie ? TestResult::differs : TestResult::agrees;
        if (run.result == TestResult::agrees) continue;
        const auto found = difference(reference, *ballot);
        const std::string as_built = ballot->party.options == kernel_.options ? "" : ballot->label + ", ";
        run.detail = fmt::format("{}against {}{}", as_built, reference.label, found ? ": " + account_of(*found) : "");
      }
    }
    check_.notes.push_back(is_tie ? "There is no majority."
                                  : fmt::format("The minority is {}.", fmt::join(check_.minority, ", and ")));
  }

  void record_agreement(const std::vector<const Ballot*>& camp, bool oclgrind_dissents) {
    if (oclgrind_dissents) {
      check_.notes.push_back(
          fmt::format("Oclgrind, which is not one of the devices and has faults of its own, differs: {}.",
                      account_of(*difference(*camp[0], ballots_.back()))));
    }
    if (camp.size() == 1) {
      check_.notes.emplace_back("Its outputs could not be compared with anything.");
      if (camp[0]->owner->run.result == TestResult::right) camp[0]->owner->run.result = TestResult::ran;
      return;
    }
    check_.majority = camp[0]->run;
    for (const Ballot* ballot : camp) {
      if (ballot->owner && !is_trouble(ballot->owner->run.result)) ballot->owner->run.result = TestResult::agrees;
    }
    if (std::all_of(camp.begin(), camp.end(), [&](auto* ballot) { return ballot->owner == camp[0]->owner; })) {
      check_.notes.emplace_back("One device agrees with itself, optimised and not. That cannot show a wrong built-in.");
    }
  }

  void excuse_rounding() {
    const auto is_wrong = [](const Ballot& ballot) { return ballot.run.result == TestResult::wrong; };
    const auto is_right = [](const Ballot& ballot) { return ballot.run.result == TestResult::right; };
    std::vector<const Ballot*> disputed = dissenters_;
    for (const Ballot& ballot : ballots_) {
      if (ballot.owner && is_wrong(ballot) && ballot.party.options == kernel_.options) disputed.push_back(&ballot);
    }
    if (disputed.empty()) return;
    const bool any_wrong = disputed.size() > dissenters_.size();
    const auto right = std::find_if(ballots_.begin(), ballots_.end(), is_right);
    if (any_wrong) anchor_ = right == ballots_.end() ? disputed.back() : &*right;

    Dispute dispute{check_.index, check_.test, anchor_->party, {}, any_wrong && right == ballots_.end()};
    for (const Ballot* ballot : disputed) {
      if (ballot != anchor_) dispute.others.push_back(ballot->party);
    }
    const auto account = lawful_account(kernel_, dispute, supervision_);
    if (!account) return;

    const auto& outputs = kernel_.tests[check_.index].outputs;
    const auto has_own_tolerance = [](const LaunchArgument& output) { return is_compared(output) && output.tolerance; };
    const bool asks_too_much = any_wrong || std::any_of(outputs.begin(), outputs.end(), has_own_tolerance);
    bool has_other_trouble = false;
    std::string example;
    for (DeviceTest& one : check_.devices) {
      if (one.run.result == TestResult::differs && !asks_too_much) {
        one.run.result = TestResult::agrees;
        example = std::exchange(one.run.detail, "");
      }
      has_other_trouble = has_other_trouble || (is_trouble(one.run.result) && !one.run.has_outputs());
    }
    if (!has_other_trouble) check_.cause = Blame::rounding;
    check_.minority.clear();
    check_.majority.reset();
    if (!dissenters_.empty()) check_.notes.pop_back();
    check_.notes.push_back(
        fmt::format("The values differ as floating point lawfully may: {}.{}", *account,
                    asks_too_much ? " No driver is blamed for that; widen the test's tolerance." : ""));
    if (!example.empty()) check_.notes.push_back("For one, " + example + ".");
  }

  TestCheck& check_;
  const UserKernel& kernel_;
  const Inspector& inspector_;
  const Supervision& supervision_;
  std::vector<Ballot> ballots_;
  std::vector<const Ballot*> dissenters_;
  const Ballot* anchor_ = nullptr;
  bool is_steady_ = true;
};

bool is_worth_a_remedy(const TestCheck& check, const TestRun& run) {
  if (check.cause != Blame::driver && check.cause != Blame::unknown) return false;
  return run.result == TestResult::differs
             ? check.majority.has_value()
             : run.result >= TestResult::refused && run.result != TestResult::unrepeatable;
}

bool is_mended(const TestCheck& check, const TestRun& run) {
  if (run.result == TestResult::skipped || is_trouble(run.result)) return false;
  if (!check.majority || !run.has_outputs()) return true;
  return !difference_between(check.test, check.majority->outputs(), run.outputs(), Among::compared_outputs);
}

void try_remedies(std::vector<TestCheck>& checks, const UserKernel& kernel, const Supervision& supervision,
                  size_t jobs) {
  struct Try {
    size_t device;
    size_t remedy;
    std::vector<size_t> tests;
  };
  std::vector<Try> tries;
  for (size_t device = 0; device < checks[0].devices.size(); ++device) {
    const auto remedies = usual_remedies(kernel.options, checks[0].devices[device].device->target.device);
    std::vector<size_t> tests;
    for (TestCheck& check : checks) {
      if (!is_worth_a_remedy(check, check.devices[device].run)) continue;
      tests.push_back(check.index);
      for (const Remedy& remedy : remedies) check.devices[device].remedies.push_back({remedy.change, remedy.options});
    }
    for (size_t remedy = 0; remedy < remedies.size() && !tests.empty(); ++remedy)
      tries.push_back({device, remedy, tests});
  }
  for_each_index(tries.size(), jobs, [&](size_t i) {
    const Try& one = tries[i];
    const DeviceTest& first = checks[one.tests[0]].devices[one.device];
    const UserKernel changed = with_options(kernel, first.remedies[one.remedy].options);
    for (const auto& [index, run] : run_tests(changed, one.tests, first.device->target, supervision)) {
      checks[index].devices[one.device].remedies[one.remedy].helps = is_mended(checks[index], run);
    }
  });
}

}  // namespace

bool TestCheck::is_red() const {
  return is_trouble(result) || cause == Blame::kernel || (result == TestResult::ran && has_compared_output(test));
}

std::vector<TestCheck> check_tests(const UserKernel& kernel, const std::vector<DeviceCheck>& builds,
                                   const Inspector& inspector, const Supervision& supervision, size_t jobs) {
  if (kernel.tests.empty() || kernel.expects_build_failure) return {};
  std::vector<size_t> all(kernel.tests.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<DeviceRuns> runs;
  std::vector<Target> targets;
  for (const DeviceCheck& build : builds) {
    if (build.build.result != BuildResult::built) continue;
    runs.push_back({&build});
    targets.push_back(build.target);
  }

  std::map<size_t, Inspection> inspections;
  for_each_index(runs.empty() ? 0 : runs.size() + 1, jobs, [&](size_t i) {
    if (i == 0) {
      inspections = inspect(kernel, all, inspector, supervision.scratch);
    } else {
      runs[i - 1] = runs_on(*runs[i - 1].device, kernel, all, supervision);
    }
  });

  std::vector<TestCheck> checks(all.size());
  for (const size_t i : all) {
    checks[i] = {.index = i, .test = with_default_tolerances(kernel.tests[i], targets), .inspection = inspections[i]};
  }
  for_each_index(all.size(), jobs, [&](size_t i) { Hearing(checks[i], kernel, inspector, supervision).hold(runs); });
  try_remedies(checks, kernel, supervision, jobs);
  return checks;
}

}  // namespace clq
