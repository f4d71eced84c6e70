#include "whole_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clock.hpp"
#include "files.hpp"
#include "folder_lock.hpp"
#include "journal.hpp"
#include "outputs.hpp"
#include "survey.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace clq {
namespace {

Harvest sweep_with_progress(const Plan& plan, const Supervision& supervision, Journal& journal) {
  const auto has_cell = [](const ProbeEntry& entry) { return entry.role != Role::measurement; };
  const size_t cells = std::count_if(plan.probes.begin(), plan.probes.end(), has_cell) * plan.targets.size();
  const size_t settled = std::count_if(plan.settled.begin(), plan.settled.end(), [](const Result& result) {
    return result.status != Status::blocked && result.sequence.empty();
  });
  Progress progress(std::min(settled, cells), cells);
  return sweep(plan, supervision, [&](const Result& result) {
    journal.append(result);
    progress.show(result);
  });
}

}  // namespace

void disown_outputs(const std::filesystem::path& out) {
  std::error_code left_to_the_run;
  if (!is_directory(out, left_to_the_run)) return;
  const FolderLock lock(out, FolderLock::Mode::exclusive);
  set_outputs_aside(out);
  remove_all(out / ctest_folder_name);
}

ExitCode run_command(RunOptions options) {
  const auto start = Clock::now();
  disown_outputs(options.out);
  const auto catalogue = read_catalogue(options.kernels);
  options.selection = with_launches(options.selection, catalogue);
  Plan plan{.probes = select(catalogue, options.selection), .method = options.method, .jobs = options.jobs};
  Survey survey(options);

  const Scratch scratch;
  TimeSpent spent;
  const Supervision supervision{scratch, options.timeout, &spent};
  const Inventory inventory = chosen_devices(options, supervision);
  survey.begin(inventory);
  Run& run = survey.run();
  make_folder(options.out);
  const FolderLock lock(options.out, FolderLock::Mode::exclusive);
  Journal journal(options.out, survey.matrix, options.resume);
  survey.awaited = journal.missing_devices();
  // If the run is killed, its files say so.
  survey.publish(plan.probes);
  print_driver_trouble(inventory);
  plan.targets = inventory.targets;
  plan.settled = journal.earlier_results();
  const Harvest harvest = sweep_with_progress(plan, supervision, journal);

  survey.add(catalogue, plan.probes, harvest);
  run.complete = !harvest.interruption && survey.awaited.empty();
  survey.publish(plan.probes);
  if (run.complete && harvest.unusable.empty()) journal.discard();

  fmt::print("{}", survey.summary());
  if (options.timing) {
    fmt::print("Seconds: {:.2f} in all, {:.2f} in drivers' calls, {:.2f} in their teardown, {:.2f} on the reference\n",
               seconds_since(start), spent.in_drivers.load(), spent.ending_workers.load(), spent.on_reference.load());
  }
  std::fflush(stdout);
  for (const auto& problem : run.problems) fmt::print(stderr, "clquirks: {}\n", one_line(problem));
  if (harvest.interruption) {
    fmt::print(stderr, "clquirks: the matrix is incomplete; the same command with --resume finishes it\n");
    throw Interrupted(*harvest.interruption);
  }
  if (!survey.missing_devices().empty()) return ExitCode::no_device;
  const auto& results = survey.matrix.results;
  const bool has_red_cell =
      std::any_of(results.begin(), results.end(), [&](auto& cell) { return survey.is_red(cell); });
  const bool is_red = has_red_cell || !run.problems.empty() || !run.driver_errors.empty();
  return options.is_gate() && is_red ? ExitCode::red : ExitCode::done;
}

}  // namespace clq
