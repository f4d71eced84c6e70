#include "ctest_steps.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "files.hpp"
#include "matrix_file.hpp"
#include "outputs.hpp"
#include "survey.hpp"
#include "terminal.hpp"
#include "text.hpp"

namespace clq::ctest {
namespace {

std::vector<Baseline> baselines_of(const Session& session) {
  return session.baselines ? read_baselines(*session.baselines) : std::vector<Baseline>{};
}

std::string advice_on_differences(const RunOptions& options, const Session& session) {
  return "To accept the differences: " + baseline_update_command(options.out, session.baselines) + "\n";
}

std::string troubles_text(const Run& run) {
  std::string text;
  for (const auto& error : run.driver_errors) text += driver_error_line(error);
  for (const auto& problem : run.problems) text += fmt::format("clquirks: {}\n", one_line(problem));
  return text;
}

}  // namespace

ExitCode discover() {
  const Scratch scratch;
  for (const auto& target : chosen_devices(options_from_environment(), {scratch}).targets) {
    fmt::print("device {} {}\n", target.device.id.text, is_cpu(target.device) ? "cpu" : target.device.id.text);
  }
  for (const auto& entry : read_catalogue()) {
    if (entry.role != Role::measurement) fmt::print("probe {} {}\n", entry.probe.id.text, name_of(entry.probe.suite));
  }
  return ExitCode::done;
}

ExitCode begin(const std::filesystem::path& usual_baselines) {
  const RunOptions options = options_from_environment(usual_baselines);
  const SessionFiles files(options.out);
  files.clear();
  chosen_baselines(options);
  const Scratch scratch;
  const Inventory inventory = chosen_devices(options, {scratch});
  print_driver_trouble(inventory);
  Matrix frame = empty_matrix(options, inventory);
  // If ctest is stopped, an earlier run's matrix must not stand for this one.
  frame.runs.front().complete = false;
  write_outputs(frame, options.out);
  files.write(frame);
  files.write(Session{inventory.targets, options.baseline});
  return ExitCode::done;
}

ExitCode judge_drivers() {
  const RunOptions options = options_from_environment();
  Matrix frame = SessionFiles(options.out).frame();
  Run& run = frame.runs.front();
  run.problems = missing_devices(options, frame, {});
  for (const auto& device : frame.devices) fmt::print("{}\n", device.id.text);
  fmt::print("{}", troubles_text(run));
  return troubles_text(run).empty() ? ExitCode::done : ExitCode::red;
}

ExitCode make_reference() {
  const RunOptions options = options_from_environment();
  const SessionFiles files(options.out);
  Session session = files.session();
  const Scratch scratch;
  Reference reference = compute_reference(read_catalogue(), session.targets, {scratch}, options.jobs);
  if (!reference.folder.empty()) {
    std::filesystem::copy(reference.folder, files.reference_folder(), std::filesystem::copy_options::recursive);
    reference.folder = files.reference_folder();
  }
  session.reference = reference;
  files.write(session);
  return ExitCode::done;
}

ExitCode run_batch(const Batch& batch) {
  const RunOptions options = options_from_environment();
  const SessionFiles files(options.out);
  Session session = files.session();
  files.write(batch, {});
  std::erase_if(session.targets, [&](const Target& target) { return target.device.id != batch.device; });
  if (session.targets.empty()) throw InputError(batch.device.text + " was listed when ctest started, and now is not");

  const Scratch scratch;
  const auto baselines = baselines_of(session);
  const Plan plan{.probes = select(read_catalogue(), {.suites = {batch.suite}}),
                  .targets = session.targets,
                  .jobs = options.jobs,
                  .reference = session.reference,
                  .foreseen = foreseen_cells(session.targets, baselines)};
  const Harvest harvest = sweep(plan, {scratch}, [](const Result&) {});
  if (harvest.interruption) throw Interrupted(*harvest.interruption);
  Matrix column{.devices = {session.targets.front().device}, .results = harvest.results};
  compare_with_baselines(column, baselines);
  files.write(batch, {.results = column.results,
                      .figures = harvest.figures,
                      .baseline_line = baseline_line(column.devices.front(), baselines),
                      .complete = true,
                      .usable = harvest.unusable.empty()});
  return ExitCode::done;
}

ExitCode judge_cell(const Batch& batch, const ProbeId& probe) {
  const RunOptions options = options_from_environment();
  const SessionFiles files(options.out);
  const BatchResult made = files.result_of(batch);
  const auto cell = std::find_if(made.results.begin(), made.results.end(), [&](auto& r) { return r.probe == probe; });
  if (cell == made.results.end()) throw InputError("the suite's run left no result for " + probe.text);
  // The catalogue costs a process, and only a workaround's words are needed from it.
  const auto described =
      cell->workaround ? select(read_catalogue(), {.patterns = {probe.text}}) : std::vector<ProbeEntry>{};
  const auto entry = std::find_if(described.begin(), described.end(), [&](auto& e) { return e.probe.id == probe; });
  fmt::print("{}{}", cell_text(*cell, entry == described.end() ? Probe{} : entry->probe), made.baseline_line);
  if (is_red(*cell)) {
    fmt::print("{}", advice_on_differences(options, files.session()));
    return ExitCode::red;
  }
  return cell->status == Status::skip || cell->status == Status::blocked ? ExitCode::skipped : ExitCode::done;
}

ExitCode finish() {
  RunOptions options = options_from_environment();
  const SessionFiles files(options.out);
  const Session session = files.session();
  Matrix matrix = files.frame();
  Run& run = matrix.runs.front();
  run.complete = true;
  Harvest harvest{.reference = session.reference.value_or(Reference{}).description};
  for (const char* name : spellings(Suite{})) {
    const Suite suite = *parse_enum<Suite>(name);
    bool begun = false;
    for (const auto& device : matrix.devices) {
      if (!files.has({suite, device.id})) continue;
      const BatchResult made = files.result_of({suite, device.id});
      begun = true;
      run.complete &= made.complete;
      if (!made.usable) harvest.unusable.insert(device.id);
      harvest.results.insert(harvest.results.end(), made.results.begin(), made.results.end());
      harvest.figures.insert(harvest.figures.end(), made.figures.begin(), made.figures.end());
    }
    if (begun) options.selection.suites.push_back(suite);
  }
  // Each suite ran the set-up probes; if one of those runs went wrong, that is the one to show.
  std::stable_partition(harvest.results.begin(), harvest.results.end(),
                        [](auto& r) { return r.status != Status::pass; });

  const auto probes = harvest.results.empty() ? std::vector<ProbeEntry>{} : select(read_catalogue(), options.selection);
  add_cells(matrix, probes, harvest);
  run.flags = recorded_flags(options);
  run.problems = missing_devices(options, matrix, harvest.unusable);
  if (run.problems.empty()) run.problems = idle_devices(options, matrix, probes);
  if (!run.complete) run.problems.emplace_back("a suite was stopped before its end");
  write_outputs(matrix, options.out);

  const auto baselines = baselines_of(session);
  std::string summary = summary_text(matrix, &baselines) + location_line(options.out) + troubles_text(run);
  if (run.complete && std::any_of(matrix.results.begin(), matrix.results.end(), is_red)) {
    summary += advice_on_differences(options, session);
  }
  files.clear();
  replace_files({{files.summary_file(), summary}});
  fmt::print("{}{}", location_line(options.out), troubles_text(run));
  return troubles_text(run).empty() ? ExitCode::done : ExitCode::red;
}

ExitCode print_summary() {
  const SessionFiles files(options_from_environment().out);
  if (!std::filesystem::exists(files.summary_file())) return ExitCode::done;
  fmt::print("{}", read_file(files.summary_file(), max_matrix_bytes));
  files.clear();
  return ExitCode::done;
}

}  // namespace clq::ctest
