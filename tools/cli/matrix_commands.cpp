// The commands that start from matrices.
#include <fmt/format.h>

#include "arguments.hpp"
#include "baseline.hpp"
#include "commands.hpp"
#include "contribution.hpp"
#include "diff_output.hpp"
#include "files.hpp"
#include "folder_lock.hpp"
#include "matrix_file.hpp"
#include "merge.hpp"
#include "outputs.hpp"
#include "parallel.hpp"
#include "phrases.hpp"
#include "report_command.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

constexpr const char* matrix_help = "A matrix.json, or its folder";

struct MergeOptions {
  std::vector<std::string> files;
  std::vector<std::string> expected_labels;
  std::string out;
};

// Every file repeats the probes' descriptions, so files are merged a batch at a time and the repeats never pile up.
std::vector<Matrix> read_in_batches(const std::vector<std::string>& files) {
  constexpr size_t batch_size = 32;
  std::vector<Matrix> batches((files.size() + batch_size - 1) / batch_size);
  for_each_index(batches.size(), std::min<size_t>(available_cores(), 4), [&](size_t batch) {
    std::vector<Matrix> matrices;
    for (size_t i = batch * batch_size; i < files.size() && matrices.size() < batch_size; ++i) {
      matrices.push_back(read_matrix(files[i]));
    }
    batches[batch] = merge(std::move(matrices));
  });
  return batches;
}

ExitCode merge_command(const MergeOptions& options) {
  // With --expect, having no matrix at all is the news: every runner is missing.
  if (options.files.empty() && options.expected_labels.empty()) throw InputError("merge needs at least one MATRIX");
  // A gate that stops on a bad file must not leave an earlier verdict, unless that is one of its inputs.
  const auto is_in_out = [&](const std::string& file) {
    std::error_code left_to_the_reader;
    return fs::equivalent(file, options.out, left_to_the_reader) ||
           fs::equivalent(file, fs::path(options.out) / "matrix.json", left_to_the_reader);
  };
  if (!options.expected_labels.empty() && std::none_of(options.files.begin(), options.files.end(), is_in_out)) {
    disown_outputs(options.out);
  }
  const Matrix merged = merge(read_in_batches(options.files), options.expected_labels);
  const Table table(merged);
  make_folder(options.out);
  const FolderLock lock(options.out, FolderLock::Mode::exclusive);
  write_outputs(table, options.out);

  for (const std::string& alert : alerts_of(table)) fmt::print(stderr, "clquirks: {}\n", alert);
  fmt::print("{}\nThe matrix is in {}\n", headline_of(table),
             one_line((fs::path(options.out) / "matrix.html").string()));
  const bool gated = !options.expected_labels.empty() || !merged.missing_runners.empty();
  return gated && is_incomplete(table) ? ExitCode::red : ExitCode::done;
}

struct DiffOptions {
  std::string old_file;
  std::string new_file;
  bool as_json = false;
  bool strict = false;
};

ExitCode diff_command(const DiffOptions& options) {
  const Matrix old_matrix = read_matrix(options.old_file);
  const Matrix new_matrix = read_matrix(options.new_file);
  const Table before(old_matrix);
  const Table after(new_matrix);
  const Diff found = diff(before, after);
  const auto alerts = alerts_of(after);
  fmt::print("{}", options.as_json ? diff_json(found, alerts) : diff_text(found, alerts));

  if (found.has_regression()) return ExitCode::red;
  if (found.pairs.empty()) {
    throw InputError(
        fmt::format("{} and {} have no device in common, so nothing was compared (a device is paired within its "
                    "driver, and an emulated one never with a real one)",
                    options.old_file, options.new_file));
  }
  return options.strict && (found.has_lost_coverage() || !alerts.empty()) ? ExitCode::red : ExitCode::done;
}

void add_out(CLI::App* command, std::string& folder, const std::string& help) {
  const auto named = [](const std::string& name) { return name.empty() ? "the folder's name is empty" : ""; };
  command->add_option("--out", folder, help)->type_name("DIR")->required()->check(named);
}

void add_merge(CLI::App& app, ExitCode& result) {
  static MergeOptions options;
  auto* command = app.add_subcommand("merge", "Join the matrices of many runners, shards and versions");
  command->add_option("MATRIX", options.files, matrix_help);
  command
      ->add_option("--expect", options.expected_labels,
                   "Exit with 1 unless a run has this label, and no run or set of shards is incomplete")
      ->type_name("LABEL")
      ->allow_extra_args(false);
  add_out(command, options.out, "The folder for the four output files");
  command->callback([&] { result = merge_command(options); });
}

void add_diff(CLI::App& app, ExitCode& result) {
  static DiffOptions options;
  auto* command =
      app.add_subcommand("diff", "List what regressed, was fixed or is no longer run; exit with 1 on a regression");
  command->add_option("OLD", options.old_file, matrix_help)->required();
  command->add_option("NEW", options.new_file, matrix_help)->required();
  command->add_flag("--json", options.as_json, "Print the changes as JSON");
  command->add_flag("--strict", options.strict, "Also exit with 1 if anything is no longer run, or NEW has a warning");
  command->callback([&] { result = diff_command(options); });
}

void add_report(CLI::App& app, ExitCode& result) {
  static ReportOptions options;
  auto* command = app.add_subcommand("report", "Write a finding's bug report, and a program that reproduces it");
  command->add_option("MATRIX", options.matrix, "A matrix.json, its folder, or a folder of matrices")->required();
  auto* probe = command->add_option_function<std::string>(
      "--probe", [](const std::string& id) { options.probe = ProbeId{id}; },
      "The probe that has the finding; without it, every finding of the device gets a folder");
  probe->type_name("ID");
  command
      ->add_option_function<std::string>(
          "--case", [](const std::string& id) { options.only_case = CaseId{id}; },
          "The failing case; by default, the gravest")
      ->type_name("ID")
      ->needs(probe);
  command->add_option("--device", options.device, "Text in the device's id or names, if several have findings");
  add_drivers(command, options.drivers);
  add_kernels(command, options.kernels, "The file or folder that `run --kernels` was given");
  command
      ->add_option_function<double>(
          "--timeout", [](double seconds) { options.timeout = seconds; }, "The longest that any one call may take")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.1, 86400.0));
  add_out(command, options.out, "The folder for report.md, repro.cpp and repro.cl");
  command->callback([&] { result = report_command(options); });
}

ExitCode vet_command(const fs::path& file) {
  const Matrix matrix = read_matrix(file);
  const auto objections = objections_to(matrix, described_probes(read_catalogue()));
  for (const std::string& objection : objections) fmt::print("not fit to publish: {}\n", objection);
  if (!objections.empty()) return ExitCode::red;
  fmt::print("fit to publish: {}\n", headline_of(Table(matrix)));
  return ExitCode::done;
}

void add_vet(CLI::App& app, ExitCode& result) {
  static fs::path file;
  auto* command =
      app.add_subcommand("vet", "Check that a matrix is whole, real and free of home folders, before it is published");
  command->add_option("MATRIX", file, matrix_help)->required();
  command->callback([&] { result = vet_command(file); });
}

}  // namespace

void add_matrix_commands(CLI::App& app, ExitCode& result) {
  for (const auto add : {add_merge, add_diff, add_report, add_vet}) add(app, result);
}

ExitCode baseline_command(const std::filesystem::path& matrix, const std::filesystem::path& folder) {
  for (const auto& file : update_baselines(read_matrix(matrix), folder)) fmt::print("{}\n", one_line(file.string()));
  return ExitCode::done;
}

}  // namespace clq
