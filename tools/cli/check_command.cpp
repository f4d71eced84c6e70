#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "application_commands.hpp"
#include "check_output.hpp"
#include "files.hpp"
#include "requirements.hpp"
#include "survey.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

constexpr const char* json_name = "check.json";
constexpr const char* reduced_name = "reduced.cl";
constexpr const char* report_name = "report.md";

// The files are kept up to date, so that even a killed reduction leaves its best result.
void reduce_into(const fs::path& out, Reduction& reduction, const UserKernel& kernel, const Supervision& supervision,
                 size_t jobs) {
  const auto start = std::chrono::steady_clock::now();
  const auto save = [&] {
    replace_files({{out / reduced_name, reduction.source},
                   {out / report_name, reduction_report(reduction, kernel, supervision.scratch)}});
  };
  fmt::print(stderr, "\nreducing {} bytes for {}; Ctrl-C keeps the smallest so far\n  must stay: {}\n  {}\n",
             kernel.source.size(), reduction.broken->target.device.id.text,
             one_line(failure_signature(reduction.broken->build)),
             reduction.witness ? "must build on: " + reduction.witness->target.device.id.text
                               : "no other device builds it, so the result may not be valid OpenCL C");
  reduce(reduction, kernel, supervision, jobs, [&] {
    save();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    fmt::print(stderr, "{:6.0f} s {:8} bytes\n", elapsed.count(), reduction.source.size());
  });
  save();
  if (!reduction.stopped.empty()) fmt::print(stderr, "the reduction is not finished: {}\n", reduction.stopped);
  fmt::print(stderr, "wrote {} ({} bytes) and {}\n", one_line((out / reduced_name).string()), reduction.source.size(),
             report_name);
}

}  // namespace

ExitCode check_command(const CheckOptions& options) {
  CheckReport report{options.kernel.string(), read_kernel(options.kernel, options.options)};
  const fs::path out = options.out.empty() && options.reduce ? "clquirks-out" : options.out;
  if (options.reduce) require_cvise();
  if (!out.empty()) {
    refuse_to_replace(options.kernel, out / json_name);
    for (const char* name : {reduced_name, report_name}) {
      if (options.reduce) refuse_to_replace(options.kernel, out / name);
    }
    make_folder(out);
  }

  const Scratch scratch;
  Inventory inventory = list_drivers(find_drivers(options.devices.drivers), {scratch});
  excuse_idle_drivers(inventory, options.devices.texts);
  print_driver_trouble(inventory);
  std::erase_if(inventory.targets, [&](const Target& target) { return !options.devices.includes(target.device); });
  if (inventory.targets.empty()) return options.devices.report_none();

  const Supervision supervision{scratch, options.timeout};
  report.driver_errors = inventory.errors;
  report.checks = check_kernel(report.kernel, inventory.targets, supervision, options.jobs);
  if (!options.as_json) fmt::print("{}", check_text(report));
  std::fflush(stdout);

  if (options.reduce) report.reduction = plan_reduction(report.kernel, report.checks);
  if (report.reduction) {
    reduce_into(out, *report.reduction, report.kernel, supervision, options.jobs);
  } else if (options.reduce) {
    fmt::print(stderr, "clquirks: nothing to reduce: no device failed on the kernel\n");
  }
  if (!out.empty()) replace_files({{out / json_name, check_json(report, scratch)}});
  if (options.as_json) fmt::print("{}", check_json(report, scratch));
  if (report.reduction && report.reduction->interruption) throw Interrupted(*report.reduction->interruption);

  const auto all_are = [&](BuildResult result) {
    return std::all_of(report.checks.begin(), report.checks.end(),
                       [&](const DeviceCheck& check) { return check.build.result == result; });
  };
  if (all_are(BuildResult::unusable)) return ExitCode::no_device;
  return all_are(BuildResult::built) && report.driver_errors.empty() ? ExitCode::done : ExitCode::red;
}

}  // namespace clq
