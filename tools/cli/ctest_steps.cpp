#include "ctest_steps.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "files.hpp"
#include "folder_lock.hpp"
#include "matrix_file.hpp"
#include "outputs.hpp"
#include "requirements.hpp"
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

// As `clquirks run` would be asked for these probes: by their suites, if those are whole.
Selection selection_of(const std::vector<ProbeEntry>& catalogue, const std::function<bool(const ProbeEntry&)>& wanted) {
  Selection by_probe;
  std::set<Suite> begun, partial;
  for (const auto& entry : catalogue) {
    if (entry.role == Role::measurement || owns_setup(entry)) continue;
    (wanted(entry) ? begun : partial).insert(entry.probe.suite);
    if (wanted(entry)) by_probe.patterns.push_back(entry.probe.id.text);
  }
  // Every selection has the set-up probes, and an empty one would have all.
  if (begun.empty()) return {.patterns = {std::find_if(catalogue.begin(), catalogue.end(), owns_setup)->probe.id.text}};
  const bool whole = std::none_of(begun.begin(), begun.end(), [&](Suite suite) { return partial.contains(suite); });
  return whole ? Selection{.suites = {begun.begin(), begun.end()}} : by_probe;
}

bool has_cell(const Matrix& matrix, const ProbeId& probe, const DeviceId& device) {
  return std::any_of(matrix.results.begin(), matrix.results.end(), [&](const Result& result) {
    return result.probe == probe && result.device == device && result.sequence.empty();
  });
}

// The session and its matrix, which no other test can change while this lives.
struct Ledger {
  explicit Ledger(const RunOptions& run_options)
      : options(run_options),
        files(options.out),
        folder_lock(options.out, FolderLock::Mode::shared),
        session_lock(files.folder(), FolderLock::Mode::exclusive_after_waiting),
        session(files.session()),
        matrix(read_matrix(options.out)) {}

  bool has_all_chosen(const std::vector<ProbeEntry>& catalogue) const {
    return std::all_of(catalogue.begin(), catalogue.end(), [&](const ProbeEntry& entry) {
      const auto is_done = [&](const Device& device) { return has_cell(matrix, entry.probe.id, device.id); };
      return !files.is_chosen(entry.probe.id) || std::all_of(matrix.devices.begin(), matrix.devices.end(), is_done);
    });
  }

  // Writes both as they would stand if ctest stopped now.
  void save(const std::vector<ProbeEntry>& catalogue) {
    Run& run = matrix.runs.front();
    std::set<ProbeId> rows;
    for (const Probe& probe : matrix.probes) rows.insert(probe.id);
    if (!rows.empty())
      options.selection = selection_of(catalogue, [&](auto& entry) { return rows.contains(entry.probe.id); });
    run.flags = recorded_flags(options);
    run.problems = missing_devices(options, matrix, session.unusable);
    if (run.problems.empty() && run.complete && !rows.empty()) {
      run.problems = idle_devices(options, matrix, select(catalogue, options.selection));
    }
    compare_with_baselines(matrix, baselines_of(session));
    write_outputs(matrix, options.out);
    files.write(session);
  }

  RunOptions options;
  SessionFiles files;
  FolderLock folder_lock, session_lock;
  Session session;
  Matrix matrix;
};

void write_verdicts(const Ledger& ledger, const std::string& device_name, std::vector<Result> results) {
  const Device& device = ledger.session.targets.at(device_name).device;
  const auto baselines = baselines_of(ledger.session);
  Matrix fresh{.devices = {device}, .results = std::move(results)};
  compare_with_baselines(fresh, baselines);
  const std::string baseline = baseline_line(fresh, device, baselines);
  const auto& probes = ledger.matrix.probes;
  for (const Result& result : fresh.results) {
    if (!result.sequence.empty()) continue;
    const auto probe = std::find_if(probes.begin(), probes.end(), [&](auto& p) { return p.id == result.probe; });
    CellVerdict verdict{ExitCode::done, cell_text(result, *probe) + baseline};
    if (result.status == Status::skip || result.status == Status::blocked) verdict.code = ExitCode::skipped;
    if (is_red(result)) verdict = {ExitCode::red, verdict.text + advice_on_differences(ledger.options, ledger.session)};
    ledger.files.write({result.probe, device_name}, verdict);
  }
}

// The cell's probe, and those chosen of its suite that the device has yet to run.
Plan begin_sweep(const RunOptions& options, const CellName& cell, const std::vector<ProbeEntry>& catalogue) {
  Ledger ledger(options);
  if (!ledger.session.targets.contains(cell.device)) {
    const auto problems = missing_devices(options, ledger.matrix, {});
    throw InputError(problems.empty() ? cell.device + " was listed when ctest started, and now is not" : problems[0]);
  }
  const Target& target = ledger.session.targets.at(cell.device);
  const auto suite = parse_enum<Suite>(split(cell.probe.text, '.')[0]);
  const Selection selection = selection_of(catalogue, [&](const ProbeEntry& entry) {
    const ProbeId& id = entry.probe.id;
    return id == cell.probe ||
           (entry.probe.suite == suite && ledger.files.is_chosen(id) && !has_cell(ledger.matrix, id, target.device.id));
  });
  ++ledger.session.unfinished_sweeps;
  ledger.files.write(ledger.session);
  return {.probes = select(catalogue, selection),
          .targets = {target},
          .jobs = options.jobs,
          .foreseen = foreseen_cells({target}, baselines_of(ledger.session))};
}

void run_sweep(const RunOptions& options, const CellName& cell) {
  const FolderLock in_use(options.out, FolderLock::Mode::shared);
  const auto catalogue = read_catalogue();
  const Plan plan = begin_sweep(options, cell, catalogue);
  const Scratch scratch;
  const Harvest harvest = sweep(plan, {scratch}, [](const Result&) {});

  Ledger ledger(options);
  add_cells(ledger.matrix, catalogue, plan.probes, harvest);
  ledger.session.unusable.insert(harvest.unusable.begin(), harvest.unusable.end());
  if (!harvest.interruption) --ledger.session.unfinished_sweeps;
  ledger.matrix.runs.front().complete = ledger.session.unfinished_sweeps == 0 && ledger.has_all_chosen(catalogue);
  ledger.save(catalogue);
  if (harvest.interruption) throw Interrupted(*harvest.interruption);
  write_verdicts(ledger, cell.device, harvest.results);
}

// The set-up probes run beside every suite, and a finding of the device may come of any probe.
std::string unjudged_findings(const Matrix& matrix, const std::vector<ProbeEntry>& catalogue) {
  std::string text;
  for (const Result& result : matrix.results) {
    if (!is_red(result)) continue;
    const auto entry =
        std::find_if(catalogue.begin(), catalogue.end(), [&](auto& e) { return e.probe.id == result.probe; });
    if (owns_setup(*entry) || !result.sequence.empty()) text += cell_text(result, entry->probe);
  }
  return text;
}

}  // namespace

ExitCode discover() {
  std::map<std::string, bool> is_cpu_by_name;
  try {
    const RunOptions options = options_from_environment();
    const Scratch scratch;
    const Inventory inventory = chosen_devices(options, {scratch});
    for (const auto& [name, target] : named_for_tests(inventory.targets)) is_cpu_by_name[name] = is_cpu(target.device);
    for (const auto& requirement : options.required) {
      if (!device_meeting(inventory.devices(), requirement))
        is_cpu_by_name.emplace(slug(requirement + " missing"), false);
    }
  } catch (const InputError&) {
    is_cpu_by_name.clear();  // `begin` meets the same error, and reports it.
  }
  if (is_cpu_by_name.empty()) is_cpu_by_name.emplace("no-device", false);
  for (const auto& [name, on_cpu] : is_cpu_by_name) fmt::print("device {} {}\n", name, on_cpu ? "cpu" : "other");
  for (const auto& entry : read_catalogue()) {
    if (entry.role != Role::measurement) fmt::print("probe {}\n", entry.probe.id.text);
  }
  return ExitCode::done;
}

ExitCode choose(const ProbeId& probe) {
  SessionFiles(options_from_environment().out).choose(probe);
  return ExitCode::done;
}

ExitCode begin(const std::filesystem::path& usual_baselines) {
  const RunOptions options = options_from_environment(usual_baselines);
  const SessionFiles files(options.out);
  if (files.has_begun()) return ExitCode::done;
  make_folder(files.folder());
  const FolderLock lock(options.out, FolderLock::Mode::exclusive);
  files.remove_other_sessions();
  set_outputs_aside(options.out);
  chosen_baselines(options);
  const Scratch scratch;
  const Inventory inventory = chosen_devices(options, {scratch});
  print_driver_trouble(inventory);
  Matrix frame = empty_matrix(options, inventory);
  frame.runs.front().problems = missing_devices(options, frame, {});
  write_outputs(frame, options.out);
  files.write(Session{named_for_tests(inventory.targets), options.baseline});
  return ExitCode::done;
}

ExitCode judge_drivers() {
  const Ledger ledger(options_from_environment());
  const std::string troubles = troubles_text(ledger.matrix.runs.front());
  for (const auto& device : ledger.matrix.devices) fmt::print("{}\n", device.id.text);
  fmt::print("{}{}", requirements_text(ledger.options.required, ledger.matrix.devices), troubles);
  return troubles.empty() ? ExitCode::done : ExitCode::red;
}

ExitCode judge_cell(const CellName& cell) {
  const RunOptions options = options_from_environment();
  const SessionFiles files(options.out);
  auto verdict = files.take_verdict(cell);
  if (!verdict) {
    run_sweep(options, cell);
    verdict = files.take_verdict(cell);
  }
  if (!verdict) throw InputError("the run left no result for " + cell.probe.text);
  fmt::print("{}", verdict->text);
  return verdict->code;
}

ExitCode finish() {
  const auto catalogue = read_catalogue();
  Ledger ledger(options_from_environment());
  Run& run = ledger.matrix.runs.front();
  run.complete = ledger.session.unfinished_sweeps == 0;
  ledger.save(catalogue);
  const std::string troubles = troubles_text(run) + unjudged_findings(ledger.matrix, catalogue) +
                               (run.complete ? "" : "clquirks: a suite was stopped before its end\n");
  fmt::print("{}{}", location_line(ledger.options.out), troubles);
  return troubles.empty() ? ExitCode::done : ExitCode::red;
}

ExitCode print_summary() {
  const RunOptions options = options_from_environment();
  if (!SessionFiles(options.out).has_begun()) return ExitCode::done;
  const Ledger ledger(options);
  const Matrix& matrix = ledger.matrix;
  const Run& run = matrix.runs.front();
  const auto baselines = baselines_of(ledger.session);
  fmt::print("{}{}{}{}", summary_text(matrix, &baselines), location_line(options.out),
             requirements_text(options.required, usable_devices(matrix, ledger.session.unusable)), troubles_text(run));
  for (const auto& note : run.notes) fmt::print("clquirks: {}\n", one_line(note));
  if (run.complete && std::any_of(matrix.results.begin(), matrix.results.end(), is_red)) {
    fmt::print("{}", advice_on_differences(options, ledger.session));
  }
  std::filesystem::remove_all(options.out / ctest_folder_name);
  return ExitCode::done;
}

}  // namespace clq::ctest
