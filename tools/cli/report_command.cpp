#include "report_command.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "attached_launch.hpp"
#include "bug_report.hpp"
#include "installation.hpp"
#include "launch_probes.hpp"
#include "matrix_set.hpp"
#include "merge.hpp"
#include "phrases.hpp"
#include "privacy.hpp"
#include "probe_source.hpp"
#include "report_folder.hpp"
#include "reproduction.hpp"
#include "survey.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

const Table& installed_table() {
  static const Matrix matrix = [] {
    const fs::path folder = data_folder() / "matrices";
    return fs::exists(folder) && !fs::is_empty(folder) ? merge(read_matrices({folder}, {})) : Matrix();
  }();
  static const Table table(matrix);
  return table;
}

struct WrittenReport {
  std::string text;
  Reproducer reproducer;
};

class ReportWriter {
 public:
  ReportWriter(const ReportOptions& options, const Table& table)
      : options_(options), table_(table), entries_(read_catalogue()) {
    for (const ProbeEntry& entry : launch_probes(options.kernels)) {
      std::error_code not_there;
      if (fs::equivalent(entry.launch_file, fs::path(options.out) / "repro.cl", not_there)) {
        throw InputError(entry.launch_file + " would be written over; choose another --out");
      }
      entries_.push_back(entry);
    }
    const Inventory inventory = list_drivers(find_drivers(options.drivers), supervision_);
    if (!options.drivers.empty()) print_driver_trouble(inventory);
    devices_ = inventory.targets;
  }

  // Its reader will compile and run the program, so no text of the matrix becomes code in it. A probe and a case are
  // looked up by their ids, and a finding's words only choose among the recorded checks, and stand in comments.
  WrittenReport write(const Finding& finding) const {
    const Probe& probe = *table_.rows()[finding.row];
    const auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const ProbeEntry& one) {
      return one.probe.id == probe.id && one.role != Role::measurement;
    });
    Reproducer reproducer;
    ReportSources sources{.installed = installed_table};
    if (entry != entries_.end()) {
      reproducer = reproducer_of(*entry, finding);
      sources.history = probe_text(*entry).history;
      sources.current = &entry->probe;
    } else if (probe.suite != Suite::kernels || !probe.id.text.starts_with("kernels.")) {
      throw InputError("this version of clquirks has no probe " + probe.id.text);
    } else if (options_.kernels.empty()) {
      reproducer.only_case = choose_case(finding, probe, options_.only_case);
    } else {
      throw InputError("no file of --kernels is " + probe.id.text + "; give the same PATH as to `run`");
    }
    redact(reproducer);
    return {bug_report(table_, finding, reproducer, sources), reproducer};
  }

 private:
  Reproducer reproducer_of(ProbeEntry entry, const Finding& finding) const {
    const std::string file = entry.launch_file;
    if (!file.empty()) entry.launch_file = launch_to_record(file, scratch_.new_folder());
    Reproducer made = reproduce(entry, finding, options_.only_case, devices_, supervision_);
    if (!file.empty()) made.launch = launch_to_attach(file, made.only_case);
    return made;
  }

  void redact(Reproducer& made) const {
    const Redactor redactor(scratch_.path());
    for (std::string* file : {&made.program, &made.launch}) {
      // The probe's source is public, and may hold what looks like a path of this machine.
      if (file == &made.program && !made.is_recorded) continue;
      std::string clean = redactor.clean(*file);
      made.is_redacted |= clean != *file;
      *file = std::move(clean);
    }
    made.kernel = redactor.clean(made.kernel);
    made.why_not_recorded = redactor.clean(made.why_not_recorded);
    made.backtrace = redactor.clean_log(made.backtrace);
  }

  const ReportOptions& options_;
  const Table& table_;
  std::vector<ProbeEntry> entries_;
  Scratch scratch_;
  Supervision supervision_{scratch_, options_.timeout};
  std::vector<Target> devices_;
};

void print_finding(const Table& table, const Finding& finding, const Reproducer& reproducer) {
  const std::string subject = one_line(table.rows()[finding.row]->id.text);
  fmt::print("{} on {}: {}\n", subject, finding.column->label, verdict_of(finding.cell()));
  std::fflush(stdout);
  if (reproducer.trial && reproducer.trial->is_affected && !reproducer.trial->failed) {
    fmt::print(stderr, "clquirks: {} did not fail again on this machine\n", subject);
  }
  if (reproducer.is_redacted) {
    fmt::print(stderr, "clquirks: private paths were replaced in the reproducer of {}; see that it still runs\n",
               subject);
  }
}

ExitCode report_one(const ReportOptions& options, const Table& table, const Finding& finding) {
  const auto [text, reproducer] = ReportWriter(options, table).write(finding);
  const auto paths = write_report(options.out, text, reproducer);
  print_finding(table, finding, reproducer);
  fmt::print("Wrote {}\n", one_line(joined(paths)));
  return ExitCode::done;
}

// A finding that cannot be reported does not cost the others theirs.
ExitCode report_all(const ReportOptions& options, const Table& table, const std::vector<Finding>& findings) {
  ReportIndex index(options.out, table, *findings.front().column);
  const ReportWriter writer(options, table);
  ExitCode result = ExitCode::done;
  for (const Finding& finding : findings) {
    WrittenReport report;
    try {
      report = writer.write(finding);
    } catch (const InputError& error) {
      fmt::print(stderr, "clquirks: {}\n", one_line(error.what()));
      index.add_without_report(finding, Redactor({}).clean(error.what()));
      result = ExitCode::bad_input;
      continue;
    }
    index.add(finding, report.text, report.reproducer);
    print_finding(table, finding, report.reproducer);
  }
  fmt::print("Wrote {}\n", one_line(index.finish().string()));
  return result;
}

}  // namespace

ExitCode report_command(const ReportOptions& options) {
  const Matrix matrix = merge(read_matrices({options.matrix}, {}));
  const Table table(matrix);
  const auto findings = options.probe ? std::vector{choose_finding(table, *options.probe, options.device)}
                                      : findings_of_device(table, options.device);
  const ExitCode result =
      options.probe ? report_one(options, table, findings.front()) : report_all(options, table, findings);
  if (findings.front().column->device->emulated) {
    fmt::print(stderr, "clquirks: this result is emulated; send it to no vendor\n");
  }
  return result;
}

}  // namespace clq
