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

RunOptions with_baselines_of(const Session& session, RunOptions options) {
  options.baseline = session.baselines;
  return options;
}

// The session and its survey, which no other test can change while this lives.
struct Ledger {
  explicit Ledger(const RunOptions& options)
      : files(options.out),
        folder_lock(options.out, FolderLock::Mode::shared),
        session_lock(files.folder(), FolderLock::Mode::exclusive_after_waiting),
        session(files.session()),
        survey(with_baselines_of(session, options)) {
    survey.matrix = read_matrix(options.out);
    survey.unusable = session.unusable;
  }

  bool has_all_chosen(const std::vector<ProbeEntry>& catalogue) const {
    const Matrix& matrix = survey.matrix;
    return std::all_of(catalogue.begin(), catalogue.end(), [&](const ProbeEntry& entry) {
      const auto is_done = [&](const Device& device) { return has_cell(matrix, entry.probe.id, device.id); };
      return !files.is_chosen(entry.probe.id) || std::all_of(matrix.devices.begin(), matrix.devices.end(), is_done);
    });
  }

  // Writes both as they would stand if ctest stopped now.
  void save(const std::vector<ProbeEntry>& catalogue) {
    std::set<ProbeId> rows;
    for (const Probe& probe : survey.matrix.probes) rows.insert(probe.id);
    Selection& selection = survey.options.selection;
    if (!rows.empty()) selection = selection_of(catalogue, [&](auto& entry) { return rows.contains(entry.probe.id); });
    survey.publish(rows.empty() ? std::vector<ChosenProbe>{} : select(catalogue, selection));
    session.unusable = survey.unusable;
    files.write(session);
  }

  SessionFiles files;
  FolderLock folder_lock, session_lock;
  Session session;
  Survey survey;
};

// Of this sweep's own results, since a repeated test reports its own try.
void write_verdicts(const Ledger& ledger, const std::string& device_name, std::vector<Result> results) {
  for (Result& result : results) {
    if (!result.sequence.empty()) continue;
    ledger.survey.compare_with_baseline(result);
    CellVerdict verdict{ExitCode::done, ledger.survey.verdict_text(result)};
    if (result.status == Status::skip || result.status == Status::blocked) verdict.code = ExitCode::skipped;
    if (ledger.survey.is_red(result)) verdict.code = ExitCode::red;
    ledger.files.write({result.probe, device_name}, verdict);
  }
}

// The cell's probe, and those chosen of its suite that the device has yet to run.
Plan begin_sweep(const RunOptions& options, const CellName& cell, const std::vector<ProbeEntry>& catalogue) {
  Ledger ledger(options);
  if (!ledger.session.targets.contains(cell.device)) {
    const auto problems = ledger.survey.missing_devices();
    throw InputError(problems.empty() ? cell.device + " was listed when ctest started, and now is not" : problems[0]);
  }
  const Target& target = ledger.session.targets.at(cell.device);
  const auto suite = parse_enum<Suite>(split(cell.probe.text, '.')[0]);
  const Selection selection = selection_of(catalogue, [&](const ProbeEntry& entry) {
    const ProbeId& id = entry.probe.id;
    return id == cell.probe || (entry.probe.suite == suite && ledger.files.is_chosen(id) &&
                                !has_cell(ledger.survey.matrix, id, target.device.id));
  });
  ++ledger.session.unfinished_sweeps;
  ledger.files.write(ledger.session);
  return {.probes = select(catalogue, selection), .targets = {target}, .jobs = options.jobs};
}

void run_sweep(const RunOptions& options, const CellName& cell) {
  const FolderLock in_use(options.out, FolderLock::Mode::shared);
  const auto catalogue = SessionFiles(options.out).catalogue();
  const Plan plan = begin_sweep(options, cell, catalogue);
  const Scratch scratch;
  const Harvest harvest = sweep(plan, {scratch}, [](const Result&) {});

  Ledger ledger(options);
  ledger.survey.add(catalogue, plan.probes, harvest);
  if (!harvest.interruption) --ledger.session.unfinished_sweeps;
  ledger.survey.run().complete = ledger.session.unfinished_sweeps == 0 && ledger.has_all_chosen(catalogue);
  ledger.save(catalogue);
  if (harvest.interruption) throw Interrupted(*harvest.interruption);
  write_verdicts(ledger, cell.device, harvest.results);
}

// The set-up probes run beside every suite, and a finding of the device may come of any probe.
std::string unjudged_findings(const Survey& survey, const std::vector<ProbeEntry>& catalogue) {
  std::string text;
  for (const Result& result : survey.matrix.results) {
    if (!survey.is_red(result)) continue;
    const auto entry =
        std::find_if(catalogue.begin(), catalogue.end(), [&](auto& e) { return e.probe.id == result.probe; });
    if (owns_setup(*entry) || !result.sequence.empty()) text += survey.verdict_text(result);
  }
  return text;
}

}  // namespace

ExitCode discover() {
  std::map<std::string, bool> is_cpu_by_name;
  std::vector<ProbeEntry> catalogue;
  try {
    const RunOptions options = options_from_environment();
    catalogue = read_catalogue(options.kernels);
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
  if (catalogue.empty()) catalogue = read_catalogue();
  for (const auto& entry : catalogue) {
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
  files.write(read_catalogue(options.kernels));  // A bad launch stops the run here.
  Survey survey(options);
  const Scratch scratch;
  const Inventory inventory = chosen_devices(options, {scratch});
  print_driver_trouble(inventory);
  survey.begin(inventory);
  survey.publish({});
  files.write(Session{named_for_tests(inventory.targets),
                      options.baseline ? std::optional(options.baseline->string()) : std::nullopt});
  return ExitCode::done;
}

ExitCode judge_drivers() {
  const Ledger ledger(options_from_environment());
  const std::string troubles = troubles_text(ledger.survey.run());
  for (const auto& device : ledger.survey.matrix.devices) fmt::print("{}\n", device.id.text);
  fmt::print("{}{}", ledger.survey.requirements_text(), troubles);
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
  const RunOptions options = options_from_environment();
  const auto catalogue = SessionFiles(options.out).catalogue();
  Ledger ledger(options);
  Run& run = ledger.survey.run();
  run.complete = ledger.session.unfinished_sweeps == 0;
  ledger.save(catalogue);
  const std::string troubles = troubles_text(run) + unjudged_findings(ledger.survey, catalogue) +
                               (run.complete ? "" : "clquirks: a suite was stopped before its end\n");
  fmt::print("{}{}", location_line(ledger.survey.options.out), troubles);
  return troubles.empty() ? ExitCode::done : ExitCode::red;
}

ExitCode print_summary() {
  const RunOptions options = options_from_environment();
  if (!SessionFiles(options.out).has_begun()) return ExitCode::done;
  const Ledger ledger(options);
  fmt::print("{}{}", ledger.survey.summary(), troubles_text(ledger.survey.run()));
  for (const auto& note : ledger.survey.run().notes) fmt::print("clquirks: {}\n", one_line(note));
  std::filesystem::remove_all(options.out / ctest_folder_name);
  return ExitCode::done;
}

}  // namespace clq::ctest
