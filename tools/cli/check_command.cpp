#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "application_commands.hpp"
#include "check_output.hpp"
#include "clock.hpp"
#include "files.hpp"
#include "launch_file.hpp"
#include "parallel.hpp"
#include "requirements.hpp"
#include "starter.hpp"
#include "survey.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

constexpr const char* json_name = "check.json";
constexpr const char* reduced_name = "reduced.cl";
constexpr const char* report_name = "report.md";

std::vector<UserKernel> read_kernels(const CheckOptions& options) {
  std::vector<UserKernel> kernels;
  std::set<fs::path> seen;
  for (const fs::path& given : options.kernels) {
    for (const LaunchFile& file : find_launch_files(given)) {
      if (seen.insert(fs::absolute(file.path).lexically_normal()).second) {
        kernels.push_back(read_kernel(file.path, options.options));
      }
    }
  }
  return kernels;
}

// Keeps the kernels that need a test. Throws InputError if none does.
void keep_untested(std::vector<UserKernel>& kernels) {
  std::erase_if(kernels, [](const UserKernel& kernel) {
    const fs::path starter = starter_path(kernel.file);
    std::string why;
    if (exists(symlink_status(starter))) why = starter.string() + " is there already";
    if (!kernel.tests.empty()) why = "it has tests";
    if (is_program_test(kernel.file) || !is_plain_file(kernel.file)) why = "it is no kernel file";
    if (!why.empty()) fmt::print(stderr, "clquirks: {}\n", one_line(kernel.file.string() + " is left alone: " + why));
    return !why.empty();
  });
  if (kernels.empty()) throw InputError("there is no test to write");
}

ExitCode write_starters(const std::vector<UserKernel>& kernels, const std::vector<Target>& targets,
                        const Supervision& supervision) {
  ExitCode code = ExitCode::done;
  for (const UserKernel& kernel : kernels) {
    const Starter starter = starter_for(kernel, targets, supervision);
    for (const std::string& why : starter.left_out) {
      fmt::print(stderr, "clquirks: {}\n", one_line(kernel.file.string() + ": " + why));
      code = ExitCode::red;
    }
    if (starter.text.empty()) continue;
    replace_files({{starter_path(kernel.file), starter.text}});
    fmt::print("wrote {}\n", one_line(starter_path(kernel.file).string()));
  }
  return code;
}

// Calls `on_checked` for each file in order, as soon as it and those before it are done.
std::vector<FileCheck> check_files(const std::vector<UserKernel>& kernels, const CheckMeans& means, size_t jobs,
                                   const std::function<void(const FileCheck&)>& on_checked) {
  std::vector<FileCheck> files(kernels.size());
  std::mutex mutex;
  size_t told = 0;
  for_each_index(files.size(), jobs, [&](size_t i) {
    FileCheck file = check_file(kernels[i], means, std::max<size_t>(jobs / files.size(), 1));
    const std::lock_guard lock(mutex);
    files[i] = std::move(file);
    while (told < files.size() && !files[told].builds.empty()) on_checked(files[told++]);
  });
  return files;
}

// The files are kept up to date, so that even a killed reduction leaves its best result.
void reduce_into(const fs::path& out, Reduction& reduction, const Scratch& scratch, size_t jobs) {
  const auto start = Clock::now();
  const auto save = [&] {
    replace_files({{out / reduced_name, reduction.text()}, {out / report_name, reduction_report(reduction, scratch)}});
  };
  const Criteria& criteria = reduction.criteria;
  const std::string duty = reduction.launch ? "must stay clean under Oclgrind, and pass on: " : "must build on: ";
  fmt::print(stderr, "\nreducing {} bytes of {} for {}; Ctrl-C keeps the smallest so far\n  must stay: {}\n  {}\n",
             reduction.source.size(), one_line(criteria.kernel.file.string()), criteria.broken.device.id.text,
             one_line(criteria.signature),
             criteria.witness ? duty + criteria.witness->device.id.text
                              : "no other device builds it, so the result may not be valid OpenCL C");
  reduce(reduction, scratch, jobs, [&] {
    save();
    fmt::print(stderr, "{:6.0f} s {:8} bytes\n", seconds_since(start), reduction.source.size());
  });
  save();
  if (!reduction.stopped.empty()) fmt::print(stderr, "the reduction is not finished: {}\n", reduction.stopped);
  fmt::print(stderr, "wrote {} ({} bytes) and {}\n", one_line((out / reduced_name).string()), reduction.text().size(),
             report_name);
}

}  // namespace

ExitCode check_command(const CheckOptions& options) {
  std::vector<UserKernel> kernels = read_kernels(options);
  if (options.write_tests) keep_untested(kernels);
  const fs::path out = options.out.empty() && options.reduce ? "clquirks-out" : options.out;
  if (options.reduce) require_cvise();
  if (!out.empty()) {
    for (const UserKernel& kernel : kernels) {
      refuse_to_replace(kernel.file, out / json_name);
      for (const char* name : {reduced_name, report_name}) {
        if (options.reduce) refuse_to_replace(kernel.file, out / name);
      }
    }
    make_folder(out);
  }

  const Scratch scratch;
  Inventory inventory = list_drivers(find_drivers(options.devices.drivers), {scratch});
  excuse_idle_drivers(inventory, options.devices.texts);
  print_driver_trouble(inventory);
  const std::vector<Target> listed = inventory.targets;
  std::erase_if(inventory.targets, [&](const Target& target) { return !options.devices.includes(target.device); });
  if (inventory.targets.empty()) return options.devices.report_none();
  const Supervision supervision{scratch, options.timeout};
  if (options.write_tests) return write_starters(kernels, inventory.targets, supervision);

  const bool has_tests = std::any_of(kernels.begin(), kernels.end(), [](auto& one) { return !one.tests.empty(); });
  const Knowledge knowledge = read_knowledge(options.data, inventory.devices());
  const CheckMeans means{inventory.targets, find_inspector(listed, has_tests ? options.oclgrind_seconds : 0, scratch),
                         knowledge, supervision};
  const bool has_many = kernels.size() > 1;
  CheckReport report{.driver_errors = inventory.errors};
  report.files = check_files(kernels, means, options.jobs, [&](const FileCheck& file) {
    if (options.as_json) return;
    const std::string text = check_text(file, inventory.errors);
    fmt::print("{}", has_many ? fmt::format("== {}\n{}\n", one_line(file.kernel.file.string()), text) : text);
    std::fflush(stdout);
  });
  if (has_many && !options.as_json) fmt::print("{}", check_summary(report.files));
  std::fflush(stdout);

  const auto any_file = [&](auto property) {
    return std::any_of(report.files.begin(), report.files.end(), std::mem_fn(property));
  };
  if (options.reduce) report.reduction = plan_reduction(report.files, means);
  if (report.reduction) {
    reduce_into(out, *report.reduction, scratch, options.jobs);
  } else if (options.reduce) {
    fmt::print(stderr, "clquirks: nothing to reduce: {}\n",
               any_file(&FileCheck::is_red)
                   ? "a launch must fail on one device, pass on another and be cleared by Oclgrind"
                   : "no device failed on the kernel");
  }
  if (!out.empty()) replace_files({{out / json_name, check_json(report, scratch)}});
  if (options.as_json) fmt::print("{}", check_json(report, scratch));
  if (report.reduction && report.reduction->interruption) throw Interrupted(*report.reduction->interruption);

  if (!any_file(&FileCheck::was_tried)) return ExitCode::no_device;
  return any_file(&FileCheck::is_red) || !report.driver_errors.empty() ? ExitCode::red : ExitCode::done;
}

}  // namespace clq
