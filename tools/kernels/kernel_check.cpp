#include "kernel_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "errors.hpp"
#include "files.hpp"
#include "parallel.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

BuildResult result_of(Status status) {
  switch (status) {
    case Status::pass:
      return BuildResult::built;
    case Status::fail:
      return BuildResult::refused;
    case Status::crash:
      return BuildResult::crashed;
    case Status::timeout:
      return BuildResult::timed_out;
    default:
      return BuildResult::unusable;
  }
}

// Splitting at each space and joining again leaves quoted paths as they were.
std::string without_option(const std::string& options, std::string_view start) {
  auto words = split(options, ' ');
  std::erase_if(words, [&](std::string_view word) { return word.starts_with(start); });
  return std::string(trim(fmt::format("{}", fmt::join(words, " "))));
}

std::string with_option(const std::string& options, std::string_view option) {
  return fmt::format("{}{}{}", options, options.empty() ? "" : " ", option);
}

// Some drivers compile a copy of the source in a temporary folder, and name that copy in their messages.
std::string with_source_named(std::string log, const std::string& scratch) {
  for (size_t at = 0; (at = log.find(scratch, at)) != std::string::npos; ++at) {
    const size_t end = std::min(log.find_first_of(": \n", at + scratch.size()), log.size());
    if (std::string_view(log).substr(0, end).ends_with(".cl")) log.replace(at, end - at, "input.cl");
  }
  return log;
}

// The line of a log that says what went wrong, as compilers, assertions and Rust's panics word it.
std::string_view telling_line(std::string_view log) {
  for (const std::string_view line : split(log, '\n')) {
    if (contains_any_case(line, "warning:")) continue;
    for (const char* word : {"error", "assertion", "panicked", "unreachable"}) {
      if (contains_any_case(line, word)) return line;
    }
  }
  return "";
}

// Paths, line numbers and addresses change as a kernel shrinks, or from one process to the next.
bool is_place(std::string_view word) {
  const auto has_digit_after_colon = [](char a, unsigned char b) { return a == ':' && std::isdigit(b); };
  return word.find('/') != std::string_view::npos || word.find("0x") != std::string_view::npos ||
         std::none_of(word.begin(), word.end(), [](unsigned char c) { return std::isalpha(c); }) ||
         std::adjacent_find(word.begin(), word.end(), has_digit_after_colon) != word.end();
}

}  // namespace

UserKernel read_kernel(const fs::path& file, const std::string& options) {
  if (options.size() > max_options_bytes) {
    throw InputError(fmt::format("--options is longer than the limit of {} bytes", max_options_bytes));
  }
  const std::string source = read_file(file, max_kernel_bytes);
  if (trim(source).empty()) throw InputError(file.string() + " is empty");
  if (source.find('\0') != std::string::npos) {
    throw InputError(file.string() + " holds NUL bytes, as binaries and UTF-16 do: give OpenCL C source, in UTF-8");
  }
  return {source, options, fs::absolute(file).parent_path()};
}

KernelBuild build_kernel(const UserKernel& kernel, const Target& target, const Supervision& supervision) {
  const fs::path folder = supervision.scratch.new_folder();
  // Drivers disagree on how to quote a path, so they get a link whose name needs no quotes.
  const fs::path link = folder / "includes";
  Job job = target.job(Task::compile);
  job.compilation = {folder / "kernel.cl", kernel.options};
  replace_files({{job.compilation.source_file, kernel.source}});
  if (kernel.source.find("include") != std::string::npos) {
    fs::create_directory_symlink(kernel.folder, link);
    job.compilation.options = with_option(kernel.options, "-I " + link.string());
  }
  const Attempt attempt = Worker(target.driver, supervision).run(job);
  const BuildResult result = result_of(attempt.status);
  return {.result = result,
          .detail = attempt.detail,
          .log = with_source_named(replace_all(attempt.log, link.string(), kernel.folder.string()),
                                   supervision.scratch.path()),
          .seconds = attempt.build_seconds > 0 ? attempt.build_seconds : attempt.seconds,
          .kernels = attempt.kernels};
}

std::vector<Remedy> usual_remedies(const std::string& options, const Device& device) {
  constexpr std::string_view no_optimisation = "-cl-opt-disable";
  const std::string optimised = without_option(options, no_optimisation);
  const std::string no_standard = without_option(options, "-cl-std=");
  const auto words = split(options, ' ');
  const auto given = [&](std::string_view option) { return std::count(words.begin(), words.end(), option) > 0; };

  std::vector<Remedy> remedies{
      given(no_optimisation) ? Remedy{fmt::format("drop {}", no_optimisation), optimised}
                             : Remedy{fmt::format("add {}", no_optimisation), with_option(options, no_optimisation)}};
  if (no_standard != trim(options)) remedies.push_back({"drop -cl-std", no_standard});
  // "OpenCL 1.2 ...": every version so far has one digit on each side of its point, and so sorts as text.
  const std::string claimed = info_of<std::string>(device, "CL_DEVICE_VERSION").value_or("");
  for (const std::string version : {"1.1", "1.2", "2.0", "3.0"}) {
    const std::string option = "-cl-std=CL" + version;
    if (!given(option) && claimed >= "OpenCL " + version) {
      remedies.push_back({"use " + option, with_option(no_standard, option)});
    }
  }
  return remedies;
}

std::vector<DeviceCheck> check_kernel(const UserKernel& kernel, const std::vector<Target>& targets,
                                      const Supervision& supervision, size_t jobs) {
  std::vector<DeviceCheck> checks(targets.size());
  for_each_index(checks.size(), jobs, [&](size_t i) {
    checks[i] = {targets[i], build_kernel(kernel, targets[i], supervision)};
  });

  std::vector<std::pair<const Target*, Remedy*>> tries;
  for (DeviceCheck& check : checks) {
    if (check.build.result >= BuildResult::refused)
      check.remedies = usual_remedies(kernel.options, check.target.device);
    for (Remedy& remedy : check.remedies) tries.emplace_back(&check.target, &remedy);
  }
  for_each_index(tries.size(), jobs, [&](size_t i) {
    const auto [target, remedy] = tries[i];
    remedy->result = build_kernel({kernel.source, remedy->options, kernel.folder}, *target, supervision).result;
  });
  return checks;
}

std::string failure_signature(const KernelBuild& build) {
  auto words = split(trim(telling_line(build.log)), ' ');
  std::erase_if(words, is_place);
  return valid_utf8(
      fmt::format("{}: {}{}{}", name_of(build.result), build.detail, words.empty() ? "" : "; ", fmt::join(words, " ")));
}

}  // namespace clq
