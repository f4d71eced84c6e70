#include <fstream>

#include "account.hpp"
#include "application_commands.hpp"
#include "capture_folder.hpp"
#include "foreground.hpp"
#include "hooking.hpp"
#include "installation.hpp"
#include "interruption.hpp"
#include "matrix_set.hpp"
#include "needed_fixes.hpp"
#include "survey.hpp"

namespace clq {
namespace {

// As a shell's.
constexpr int cannot_run = 126, not_found = 127;

Knowledge knowledge_with(std::vector<Matrix> trials, const std::vector<Device>& used) {
  const auto installed = data_folder() / "matrices";
  if (used.empty() || !exists(installed) || is_empty(installed)) return Knowledge(std::move(trials));
  for (Matrix& matrix : read_matrices({installed}, used)) trials.push_back(std::move(matrix));
  return Knowledge(std::move(trials));
}

Ending run_hooked(const ExecOptions& options) {
  HookPlan plan{.forced = fixes_matching(options.fixes), .capture_bytes = options.capture_mebibytes << 20};
  std::optional<CaptureFolder> captures;
  if (!options.capture.empty()) plan.capture_folder = captures.emplace(options.capture).for_hooks();

  const Scratch scratch;
  const Inventory inventory = devices_for_program({scratch});
  for (const DriverError& error : inventory.errors) {
    if (!inventory.idle.contains(error.driver)) print_driver_trouble({.errors = {error}});
  }
  std::vector<Matrix> trials;
  for (const Target& target : inventory.targets) {
    if (!options.fixes.empty() || options.no_fixes || plan.needed.contains(fingerprint_of(target.device))) continue;
    plan.needed[fingerprint_of(target.device)] = proven_fixes(trials.emplace_back(trial_of_fixes(target, {scratch})));
  }

  plan.journal = scratch.path() / "journal";
  std::ofstream(plan.journal).flush();
  Command command{.arguments = options.command};
  add_hook_plan(command, plan, scratch.path());
  add_stand_in(command);
  check_for_interruption();
  Ending ending;
  try {
    ending = run_in_foreground(command);
  } catch (const std::system_error& error) {
    fmt::print(stderr, "clquirks: {}\n", one_line(error.what()));
    return {.code = error.code() == std::errc::no_such_file_or_directory ? not_found : cannot_run};
  }

  // Nothing that goes wrong from here on may change the exit code.
  try {
    const auto notes = read_hook_notes(plan.journal);
    const std::string captured = captures ? captures->finish(notes) : "";
    const auto used = devices_used(notes, inventory.devices());
    const std::string account = account_of_program(notes, used, plan, knowledge_with(std::move(trials), used));
    std::fputs((account + captured).c_str(), stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "clquirks: %s\n", one_line(error.what()).c_str());
  }
  return ending;
}

}  // namespace

void exec_command(const ExecOptions& options) { end_as(run_hooked(options)); }

}  // namespace clq
