#include "cause.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "includes.hpp"
#include "pruning.hpp"
#include "rounding.hpp"
#include "tokens.hpp"

namespace clq {
namespace {

bool has_ended_well(const TestRun& run) { return run.result != TestResult::skipped && !is_trouble(run.result); }

// A sum of atomics is the same in any order. What one of them returns, or an exchange leaves, is not.
bool depends_on_atomic_order(std::string_view source) {
  const auto tokens = tokens_of(source);
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    const std::string_view word = tokens[i].text;
    const std::string_view before = tokens[i - 1].text;
    if (!(word.starts_with("atom_") || word.starts_with("atomic_")) || tokens[i + 1].text != "(") continue;
    const bool is_statement = before == ";" || before == "{" || before == "}" || before == ")" || before == "else";
    if (!is_statement || word.ends_with("xchg") || word.find("exchange") != std::string_view::npos) return true;
  }
  return false;
}

// What lets sound drivers give this test other values.
std::vector<std::string> freedoms_of(const TestCheck& check, const UserKernel& kernel) {
  const std::string source = reach_of_kernel(with_includes_inlined(kernel), check.test.kernel);
  const WordSet words = words_of(source);
  const auto uses = [&](std::string_view part) {
    return std::any_of(words.begin(), words.end(), [&](auto& word) { return word.find(part) != std::string::npos; });
  };
  const auto divides_loosely = [&](const DeviceTest& one) {
    return is_trouble(one.run.result) && may_divide_loosely(source, one.device->target.device);
  };
  const auto filters = [](const LaunchArgument& input) {
    constexpr std::uint32_t cl_filter_linear = 0x1141;
    return input.passing == Passing::sampler && input.sampler.filter == cl_filter_linear;
  };
  std::vector<std::string> freedoms;
  if (depends_on_atomic_order(source)) freedoms.emplace_back("the order of its atomic operations");
  if (check.test.local.empty() && (uses("get_local_") || uses("get_group_id") || uses("get_num_groups"))) {
    freedoms.emplace_back("the size of a work-group, since the test gives no local_size");
  }
  if (uses("sub_group")) freedoms.emplace_back("the size of a sub-group");
  if (uses("CLK_FILTER_LINEAR") || std::any_of(check.test.inputs.begin(), check.test.inputs.end(), filters)) {
    freedoms.emplace_back("the precision of linear filtering");
  }
  if (std::any_of(check.devices.begin(), check.devices.end(), divides_loosely)) {
    freedoms.emplace_back("the last bits of a floating-point quotient");
  }
  return freedoms;
}

bool goes_wrong_alike(const LaunchTest& test, const std::vector<const TestRun*>& runs) {
  return std::all_of(runs.begin(), runs.end(), [&](const TestRun* run) {
    if (run->result != runs[0]->result) return false;
    if (!run->has_outputs() || !runs[0]->has_outputs()) return true;
    return !difference_between(test, runs[0]->outputs(), run->outputs(), Among::all_outputs);
  });
}

std::pair<Blame, std::string> cause_of_trouble(const TestCheck& check, bool has_freedoms) {
  std::vector<const TestRun*> runs;
  bool oclgrind_is_a_device = false;
  for (const DeviceTest& one : check.devices) {
    if (one.run.result != TestResult::skipped) runs.push_back(&one.run);
    oclgrind_is_a_device = oclgrind_is_a_device || is_oclgrind(one.device->target.device);
  }
  const Inspection& inspection = check.inspection;
  const bool oclgrind_ran = inspection.run.result != TestResult::skipped &&
                            inspection.run.result != TestResult::timed_out &&
                            inspection.run.result != TestResult::unusable;
  if (oclgrind_ran && !oclgrind_is_a_device) runs.push_back(&inspection.run);
  const bool has_witness = std::any_of(runs.begin(), runs.end(), [](auto* run) { return has_ended_well(*run); });

  if (check.result == TestResult::differs || check.result == TestResult::unrepeatable) {
    return {Blame::unknown, "With no expected values, nobody is accused."};
  }
  if (check.result == TestResult::unusable) return {Blame::unknown, "The device failed before it saw the test."};
  if (!has_witness && check.result == TestResult::misfit) return {Blame::test, "Mend the test's kernel or arguments."};
  if (!has_witness && runs.size() > 1 && goes_wrong_alike(check.test, runs)) {
    return {Blame::test,
            fmt::format("Every device{} does the same, so the kernel or the expectation is the likelier fault.",
                        oclgrind_ran ? ", and Oclgrind," : "")};
  }
  if (!has_witness) return {Blame::unknown, "It is right nowhere, so nothing shows that the test itself is."};
  if (check.result == TestResult::refused || check.result == TestResult::misfit) {
    return {Blame::unknown, "It runs elsewhere. This may be a limit of the device, or a fault of its driver."};
  }
  if (!inspection.is_clean() || has_freedoms || check.test.expects_failure) {
    return {Blame::unknown, "It does not go wrong everywhere, so the driver may be at fault."};
  }
  return {Blame::driver,
          "The driver is the likelier fault: the test passes elsewhere, and Oclgrind finds no flaw in the kernel. "
          "(It cannot see signed overflow, division by zero, conversions out of range or aliasing.)"};
}

}  // namespace

void assign_cause(TestCheck& check, const UserKernel& kernel) {
  const Inspection& inspection = check.inspection;
  if (!inspection.flaws.empty()) {
    check.cause = Blame::kernel;
    check.notes = {"The kernel is at fault, and no driver is blamed: what it does is undefined."};
    return;
  }
  if (is_trouble(check.result) && check.cause == Blame::none) {
    const bool is_of_values = check.result == TestResult::wrong || check.result == TestResult::differs ||
                              check.result == TestResult::unrepeatable;
    const auto freedoms = is_of_values ? freedoms_of(check, kernel) : std::vector<std::string>();
    const auto [cause, sentence] = cause_of_trouble(check, !freedoms.empty());
    check.cause = cause;
    check.notes.push_back(sentence);
    for (const std::string& freedom : freedoms) {
      if (cause == Blame::unknown)
        check.notes.push_back("It may depend on " + freedom + ", which is a driver's to choose.");
    }
  }
  if (is_trouble(check.result) && check.result != TestResult::misfit && !inspection.gap.empty()) {
    check.notes.push_back("A race, a stray access or an uninitialised value could not be ruled out: " + inspection.gap +
                          ".");
  }
}

}  // namespace clq
