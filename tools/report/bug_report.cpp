#include "bug_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "case_results.hpp"
#include "escaping.hpp"
#include "installation.hpp"
#include "phrases.hpp"
#include "text.hpp"

namespace clq {
namespace {

using markdown::block;
using markdown::code;
using markdown::prose;

std::string bullets(const std::vector<std::string>& items) {
  return "\n- " + joined(at_most(30, items), "\n- ") + "\n";
}

// Text that finds the driver on somebody else's machine, which has another processor or another model of GPU.
std::string device_argument(const TableColumn& column) {
  const Device& device = *column.device;
  // Mesa's platforms serve GPUs too, and the name of Intel's for CPUs is the start of that of its others.
  if (device.name.starts_with("llvmpipe")) return device.platform + ", llvmpipe";
  if (column.identity.family == Family{"intel-cpu"}) return device.platform + ",";
  return device.platform;
}

std::string driver_and_model(const TableColumn& column) {
  return prose(column.driver) + " on " + code(column.model, 120);
}

struct Witnesses {
  std::vector<std::string> passing;
  std::vector<std::string> affected;
};

class Report {
 public:
  Report(const Table& table, const Finding& finding, const Reproducer& reproducer, const ReportSources& sources)
      : table_(table),
        probe_(*table.rows()[finding.row]),
        column_(*finding.column),
        device_(*column_.device),
        cell_(finding.cell()),
        result_(finding.gravest()),
        run_(table.run(result_.run)),
        reproducer_(reproducer),
        sources_(sources),
        failure_(reported_failure()) {}

  std::string text() const {
    return opening() + system() + expected_and_observed() + death() + why() + specification() + reproduction() +
           workaround() + other_drivers();
  }

 private:
  bool is_own_kernel() const { return probe_.suite == Suite::kernels; }

  const CaseResult* reported_failure() const {
    if (reproducer_.only_case) return failure_of(*reproducer_.only_case, cell_);
    return result_.cases.empty() ? nullptr : &result_.cases.front();
  }

  std::string opening() const {
    const std::string subject = device_.emulated ? "Emulated, not a real driver" : prose(column_.driver);
    std::string text = fmt::format("# {}: {} in {}\n", subject, name_of(result_.status), code(probe_.id.text));
    if (device_.emulated) {
      text += fmt::format("\n> [!CAUTION]\n> **Do not send this to a vendor.** {}\n", emulation_notice);
      if (cell_.is_inherited()) {
        text += "> **This finding is inherited.** Run the real driver, and report it from that column.\n";
      }
      return text;
    }
    if (!device_.settings.empty()) {
      text += "\n> [!NOTE]\n> The driver ran with the settings below. A layer or a setting may be the cause.\n";
    }
    if (is_own_kernel()) {
      return text +
             "\nThe kernel and its expected values are the reporter's own, and no probe of clquirks. The driver is at "
             "fault only if they are right: with Oclgrind installed, `clquirks check` tells whether the kernel is "
             "clean "
             "of races, accesses out of bounds and reads of uninitialised memory.\n";
    }
    const Version claimed = parse_version(info_of<std::string>(device_, "CL_DEVICE_VERSION").value_or(""));
    const bool died = !is_wrong_answer(result_.status);
    if (result_.status == Status::quirk ||
        (died && kind_on(claimed, probe_.kind, probe_.required_from) == Kind::portability)) {
      return text +
             "\nThis is a portability finding, not a claim that the driver breaks the OpenCL specification. "
             "Applications break on it all the same.\n";
    }
    return text + "\nThis is a conformance finding: the OpenCL specification requires what the probe expects.\n";
  }

  std::string system() const {
    std::string text = std::string(report_mark) + "\n| Item | Value |\n|---|---|\n";
    const auto row = [&](std::string_view name, const std::string& value) {
      if (!value.empty()) text += fmt::format("| {} | {} |\n", name, code(value, 300));
    };
    row(device_.emulated ? "Emulated device" : "Device", device_.name);
    row("Device version", info_of<std::string>(device_, "CL_DEVICE_VERSION").value_or(""));
    row("Driver version", device_.driver_version);
    row("Platform", device_.platform);
    row("Platform version", device_.platform_version);
    row("Settings", settings_phrase(device_));
    row("Instruction set", device_.instruction_set);
    row("Operating system", run_.os);
    row("CPU", run_.cpu);
    row("ICD loader", run_.loader);
    row("Found by", "clquirks " + run_.suite_version);
    row("Flags", joined(run_.flags, " "));
    row("Date", run_.date);
    if (probe_.suite == Suite::simulation) row("Reference", run_.reference);
    return text;
  }

  std::string expected_and_observed() const {
    std::string text = fmt::format("\n## Expected and observed\n\n**Expected:** {}\n\n**Observed:** {}\n",
                                   prose(probe_.summary), name_of(result_.status));
    if (result_.impact) {
      text += fmt::format("\n**Impact:** {}. {}\n", name_of(*result_.impact), meaning_of(*result_.impact));
    }
    if (!result_.detail.empty()) text += "\n" + block(result_.detail, "text", 4000);
    if (result_.cases.size() > 1) text += "\nThe cases that failed, gravest first:\n" + bullets(failed_cases());
    for (const NotRun& group : result_.not_run) {
      text += fmt::format("\n{} did not run: {}.\n", counted(group.cases.size(), "case"), prose(group.reason));
    }
    if (!result_.log.empty()) text += "\nThe driver's log:\n\n" + block(result_.log, "text", 8000);
    if (cell_.is_flaky())
      text += "\nThe result is flaky: it changed between tries, so it may take several to see it.\n";
    if (cell_.has_conflict()) {
      std::vector<std::string> runs;
      for (const Result* result : cell_.results) {
        const Run& run = table_.run(result->run);
        runs.push_back(
            fmt::format("{}{} in the run {}, on {}", name_of(result->status),
                        result->workaround ? fmt::format(" (workaround {})", name_of(*result->workaround)) : "",
                        prose(run_name(run)), prose(run.os + "; " + run.cpu, 200)));
      }
      text += "\nRuns on this driver conflict:\n" + bullets(runs);
    }
    if (!run_.complete) text += "\nThe run that found this is incomplete: it stopped before its last probe.\n";
    if (cell_.onset.first_bad)
      text += fmt::format("\nAmong this driver's releases: {}.\n", prose(onset_phrase(cell_.onset)));
    if (!result_.pictures.empty()) {
      text += fmt::format("\nThis cell of matrix.html shows {}.\n", counted(result_.pictures.size(), "picture"));
    }
    return text;
  }

  std::vector<std::string> failed_cases() const {
    std::vector<std::string> lines;
    lines.reserve(result_.cases.size());
    for (const CaseResult& finding : result_.cases) {
      lines.push_back(fmt::format("{}: {}, {}. {}", code(finding.id.text), name_of(finding.status),
                                  name_of(finding.impact), markdown::code_in_list(account_of(finding), 600)));
    }
    return lines;
  }

  std::string death() const {
    const Status status = failure_ ? failure_->status : result_.status;
    if (is_wrong_answer(status)) return "";
    std::string text;
    if (status == Status::crash) {
      const std::string& backtrace =
          failure_ && !failure_->backtrace.empty() ? failure_->backtrace : reproducer_.backtrace;
      text += backtrace.empty() ? "\nNo backtrace was kept. Running the program under gdb gives one.\n"
                                : "\nThe backtrace, as modules and offsets:\n\n" + block(backtrace, "text", 8000);
    }
    if (!reproducer_.launch_size.empty()) text += "\n**The last launch:** " + code(reproducer_.launch_size) + "\n";
    if (!reproducer_.kernel.empty()) {
      text += "\nThe last kernel to be built:\n\n" + block(trim(reproducer_.kernel), "c", 8000);
    }
    if (text.empty()) return "";
    return (status == Status::crash ? "\n## The crash\n" : "\n## The hang\n") + text;
  }

  std::string why() const {
    return sources_.history.empty() ? ""
                                    : "\n## Why it is asked\n\n**Background:** " + prose(sources_.history, 2000) + "\n";
  }

  std::string specification() const {
    if (is_own_kernel() && probe_.spec.empty()) return "";
    std::string text = fmt::format("\n## Specification\n\n**Section:** {}\n", markdown::source(probe_.spec));
    if (!probe_.rule.empty()) text += fmt::format("\n**In short:** {}\n", prose(probe_.rule, 2000));
    std::vector<std::string> reports;
    reports.reserve(probe_.reports.size());
    for (const std::string& report : probe_.reports) reports.push_back("See " + markdown::source(report));
    return text + (reports.empty() ? "" : "\nEarlier reports of this kind, on any driver:\n" + bullets(reports));
  }

  std::string reported_case() const {
    if (!reproducer_.only_case || reproducer_.only_case == whole_case) return "";
    const std::string name = "\n**The case:** " + code(reproducer_.only_case->text);
    if (failure_) return name + ": " + markdown::code_in_list(account_of(*failure_), 600) + "\n";
    return name +
           (reproducer_.case_is_inferred ? ", as inferred from the text above: the matrix has no cases.\n" : "\n");
  }

  // By the last words of glibc's allocator. Whether another program dies of that too depends on its heap's layout.
  bool spoilt_the_heap() const {
    const std::array words{"corrupted ", "double free", "free(): ", "malloc(): ", "malloc_consolidate(): "};
    return result_.status == Status::crash &&
           std::ranges::any_of(words, [&](const char* word) { return contains_any_case(result_.log, word); });
  }

  std::string commands() const {
    const std::string device = shell_quote(trim(one_line(shorten(device_argument(column_), 200))));
    const auto& id = reproducer_.only_case;
    const std::string only = id && id != whole_case ? "--case " + shell_quote(id->text) + " " : "";
    std::string lines = "c++ -std=c++20 -g -static-libstdc++ repro.cpp -lOpenCL -o repro\n";
    if (spoilt_the_heap()) {
      lines +=
          "# The driver spoils the heap. These make glibc likelier to notice; so does -fsanitize=address.\n"
          "export MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0\n";
    }
    lines += "./repro " + only + device + "\n";
    if (reproducer_.has_workaround) lines += "./repro --workaround " + only + device + "\n";
    return "\n" + block(lines, "sh", 2000) +
           "\nThe program's argument is an index, or any text in a platform's or a device's name; without one it takes "
           "the first device. It prints the device and what it observed, ends a hang by itself, and exits with 0 only "
           "if "
           "the device behaves as expected.\n";
  }

  std::string making() const {
    if (reproducer_.is_recorded)
      return "\nrepro.cpp is a recording of the case's OpenCL calls. It needs the OpenCL headers.\n";
    const std::string reason = prose(reproducer_.why_not_recorded);
    if (reproducer_.program.empty())
      return "\nThere is no repro.cpp. The calls were not recorded, because " + reason + ".\n";
    return "\nrepro.cpp is the probe's source as it is written, and needs the OpenCL C and C++ headers. Its first line "
           "says where to start reading. The calls were not recorded, because " +
           reason + ".\n";
  }

  std::string trial() const {
    if (!reproducer_.trial) return "\nThe case was not run again when this report was written.\n";
    const auto& [device, is_affected, failed] = *reproducer_.trial;
    if (is_affected) {
      return failed
                 ? "\nWhen this report was written, the case was run again on the affected driver, and failed again.\n"
                 : "\nWhen this report was written, the case was run again on the affected driver, and **did not "
                   "fail**.\n";
    }
    const DriverIdentity identity = identify(device);
    return fmt::format(
        "\nThe case was **not run again on the affected device**. It was run on {} {} instead, where it {}. Whatever "
        "it "
        "takes from a device, such as a limit, came from that one.\n",
        prose(identity.title), prose(identity.version.text), failed ? "fails in the same way" : "passes");
  }

  std::string reproduction() const {
    std::string text = "\n## To reproduce\n" + reported_case();
    if (reproducer_.program.empty() && reproducer_.launch.empty()) {
      return text +
             "\nThe kernel's file was not at hand. **Attach it**, with the headers and data files that it names, or "
             "write "
             "this report again with `--kernels PATH`. `clquirks run --kernels FILE` runs it.\n";
    }
    if (!reproducer_.program.empty()) text += commands();
    text += making() + trial();
    if (!reproducer_.launch.empty()) {
      text +=
          "\nrepro.cl is the same case in the format of piglit's program tests: `clquirks run --kernels repro.cl` runs "
          "it.\n";
    }
    if (reproducer_.is_redacted) text += "\nPaths of the reporter's machine were replaced in the attached files.\n";
    if (!result_.sequence.empty()) {
      text +=
          "\nThe fault was met in the last of these probes, run in one process. repro.cpp only repeats a trivial "
          "kernel, and may not show it.\n\n" +
          block(sequence_command(result_), "sh", 30000);
    }
    if (probe_.risky) text += "\n**This probe may hang a GPU or exhaust its memory.** Save your work first.\n";
    if (run_.suite_version != suite_version() && !is_own_kernel()) {
      text += fmt::format("\nrepro.cpp is the probe as clquirks {} has it. The finding was made by version {}.\n",
                          suite_version(), code(run_.suite_version, 40));
    }
    return text;
  }

  std::string workaround() const {
    if (is_own_kernel()) return "";
    if (!probe_.workaround) return "\n## Workaround\n\nNone is known.\n";
    const auto outcome = cell_.workaround();
    std::string text =
        fmt::format("\n## Workaround\n\n**{} on this driver:** {}\n",
                    outcome ? fmt::format("It {}", name_of(*outcome)) : "Not tried", prose(*probe_.workaround, 2000));
    const Probe& current = sources_.current ? *sources_.current : probe_;
    if (current.fix && current.fix != probe_.fix)
      text += "\nThis fix is newer than that run, and was not tried in it:\n";
    if (!current.workaround_code.empty()) text += "\n" + block(current.workaround_code, "c", 12000);
    if (!result_.workaround_detail.empty())
      text += "\nHow it failed:\n\n" + block(result_.workaround_detail, "text", 2000);
    return text;
  }

  // A pass says nothing of a case that its run left out.
  bool passes_the_case(const Cell& cell, const Probe& probe) const {
    const auto judges_it = [&](const Result* result) {
      return !reproducer_.only_case || reach_of(*reproducer_.only_case, *result, probe) == Reach::judged;
    };
    return cell.is_clean_pass() && std::any_of(cell.results.begin(), cell.results.end(), judges_it);
  }

  // An emulated column is evidence of nothing, either way.
  Witnesses witnesses_in(const Table& table, const auto& is_left_out) const {
    const auto row = table.row_of(probe_.id);
    if (!row) return {};
    Witnesses found;
    for (const TableColumn& other : table.columns()) {
      const Cell& cell = other.cells[*row];
      if (other.device->emulated || is_left_out(other)) continue;
      if (passes_the_case(cell, *table.rows()[*row])) found.passing.push_back(driver_and_model(other));
      if (cell.has_finding()) {
        found.affected.push_back(fmt::format("{}: {}", driver_and_model(other), name_of(cell.results.front()->status)));
      }
    }
    return found;
  }

  // The matrix's own word on a driver stands above an installed one's.
  bool is_judged_in_matrix(const TableColumn& installed) const {
    const size_t row = *table_.row_of(probe_.id);
    return std::any_of(table_.columns().begin(), table_.columns().end(), [&](const TableColumn& own) {
      const bool has_verdict = own.cells[row].has_finding() || own.cells[row].is_clean_pass();
      return has_verdict && same_lineage(own, installed) && own.driver == installed.driver;
    });
  }

  std::string other_drivers() const {
    Witnesses found = witnesses_in(table_, [&](const TableColumn& other) { return &other == &column_; });
    std::string text = "\n## Other drivers\n\n";
    if (!found.passing.empty()) {
      text += "These pass:\n" + bullets(found.passing);
    } else if (is_own_kernel()) {
      text += "No other driver in the matrix passes, so the kernel or its expected values may be at fault.\n";
    } else {
      const auto [passing, affected] =
          witnesses_in(sources_.installed(), [&](const TableColumn& other) { return is_judged_in_matrix(other); });
      found.affected.insert(found.affected.end(), affected.begin(), affected.end());
      text += passing.empty() ? "No other driver passes, in this matrix or in those that come with clquirks.\n"
                              : "These pass, in the matrices that come with clquirks:\n" + bullets(passing);
    }
    return text + (found.affected.empty() ? "" : "\nThese have a finding too:\n" + bullets(found.affected));
  }

  const Table& table_;
  const Probe& probe_;
  const TableColumn& column_;
  const Device& device_;
  const Cell& cell_;
  const Result& result_;  // The gravest.
  const Run& run_;
  const Reproducer& reproducer_;
  const ReportSources& sources_;
  const CaseResult* failure_;  // Of the reported case. Null in a matrix without cases.
};

}  // namespace

std::string bug_report(const Table& table, const Finding& finding, const Reproducer& reproducer,
                       const ReportSources& sources) {
  return Report(table, finding, reproducer, sources).text();
}

}  // namespace clq
