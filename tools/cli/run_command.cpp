#include <fmt/format.h>

#include <algorithm>

#include "clock.hpp"
#include "files.hpp"
#include "folder_lock.hpp"
#include "journal.hpp"
#include "matrix_file.hpp"
#include "outputs.hpp"
#include "survey.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace clq {
namespace {

Harvest sweep_with_progress(const Plan& plan, const Supervision& supervision, Journal& journal) {
  const size_t cells = described_probes(plan.probes).size() * plan.targets.size();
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

ExitCode run_command(const RunOptions& options) {
  const auto start = Clock::now();
  disown_outputs(options.out);
  const auto catalogue = read_catalogue();
  Plan plan{.probes = select(catalogue, options.selection), .method = options.method, .jobs = options.jobs};
  const auto baselines = chosen_baselines(options);

  const Scratch scratch;
  TimeSpent spent;
  const Supervision supervision{scratch, options.timeout, &spent};
  const Inventory inventory = chosen_devices(options, supervision);
  Matrix matrix = empty_matrix(options, inventory);
  Run& run = matrix.runs.front();
  make_folder(options.out);
  const FolderLock lock(options.out, FolderLock::Mode::exclusive);
  Journal journal(options.out, matrix, options.resume);
  // If the run is killed, its files say so.
  write_outputs(matrix, options.out);
  print_driver_trouble(inventory);
  plan.targets = inventory.targets;
  plan.foreseen = foreseen_cells(plan.targets, baselines);
  plan.settled = journal.earlier_results();
  const Harvest harvest = sweep_with_progress(plan, supervision, journal);

  add_cells(matrix, catalogue, plan.probes, harvest);
  compare_with_baselines(matrix, baselines);
  run.complete = !harvest.interruption && journal.missing_devices().empty();
  run.problems = missing_devices(options, matrix, harvest.unusable);
  for (const Device& device : journal.missing_devices()) {
    run.problems.push_back(device.id.text + " has not come back; its cells are kept for the next --resume");
  }
  const bool lacks_device = !run.problems.empty();
  if (options.is_gate() && run.complete && !lacks_device) run.problems = idle_devices(options, matrix, plan.probes);
  write_outputs(matrix, options.out);
  if (run.complete && harvest.unusable.empty()) journal.discard();

  fmt::print("{}{}{}", summary_text(matrix, options.baseline ? &baselines : nullptr), location_line(options.out),
             requirements_text(options.required, usable_devices(matrix, harvest.unusable)));
  const auto red = [&](const Result& result) { return is_red(result) || (options.strict && fails_strict(result)); };
  const size_t red_cells = std::count_if(matrix.results.begin(), matrix.results.end(), red);
  if (options.baseline && run.complete && std::any_of(matrix.results.begin(), matrix.results.end(), is_red)) {
    fmt::print("To accept the differences: {}\n", baseline_update_command(options.out, options.baseline));
  }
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
  if (lacks_device) return ExitCode::no_device;
  return options.is_gate() && (red_cells > 0 || !run.problems.empty() || !run.driver_errors.empty()) ? ExitCode::red
                                                                                                     : ExitCode::done;
}

ExitCode baseline_command(const std::filesystem::path& matrix, const std::filesystem::path& folder) {
  for (const auto& file : update_baselines(read_matrix(matrix), folder)) fmt::print("{}\n", one_line(file.string()));
  return ExitCode::done;
}

}  // namespace clq
