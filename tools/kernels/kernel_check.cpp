#include "kernel_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "errors.hpp"
#include "files.hpp"
#include "launch_file.hpp"
#include "parallel.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

BuildResult result_of(Status status) {
  switch (status) {
    case Status::pass:
      return BuildResult::built;
    case Status::skip:
      return BuildResult::skipped;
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

// The same for every build from one folder, so that a driver's cache can know a program again.
std::string link_name(const UserKernel& kernel) { return fmt::format("includes-{:x}", fs::hash_value(kernel.folder)); }

// Only then does a worker read the file again, which a pipe would not bear.
bool has_settings(const Launch& launch) {
  return !launch.tests.empty() || launch.needs != LaunchNeeds{} || launch.route != BuildRoute::source;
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
  UserKernel kernel{read_launch(file), file};
  if (has_settings(kernel) && !is_plain_file(file)) {
    throw InputError(file.string() + " has a [config] or tests, so it must be a file and not a pipe");
  }
  if (!options.empty()) kernel.options = with_option(kernel.options, options);
  return kernel;
}

UserKernel with_options(UserKernel kernel, const std::string& options) {
  kernel.options = options;
  return kernel;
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

LaunchOrder staged(const UserKernel& kernel, const Scratch& scratch, const fs::path& folder) {
  LaunchOrder order{.file = has_settings(kernel) ? fs::absolute(kernel.file).string() : "",
                    .options = kernel.options,
                    .source_file = (folder / "kernel.cl").string()};
  replace_files({{order.source_file, kernel.source}});
  if (kernel.source.find("include") != std::string::npos) {
    order.options =
        with_option(kernel.options, "-I " + option_word_for(kernel.folder, scratch.path() / link_name(kernel)));
  }
  return order;
}

std::string with_users_paths(const std::string& log, const UserKernel& kernel, const Scratch& scratch) {
  return with_source_named(replace_all(log, (scratch.path() / link_name(kernel)).string(), kernel.folder.string()),
                           scratch.path().string());
}

std::string users_file(const std::string& name, const UserKernel& kernel) {
  if (name == "input.cl") return (kernel.source_file.empty() ? kernel.file : kernel.source_file).string();
  const std::string link = link_name(kernel) + "/";
  const size_t at = name.find(link);
  return at == std::string::npos ? name : (kernel.file.parent_path() / name.substr(at + link.size())).string();
}

KernelBuild build_kernel(const UserKernel& kernel, const Target& target, const Supervision& supervision) {
  Job job = target.job(Task::compile);
  job.launch = staged(kernel, supervision.scratch, supervision.scratch.new_folder());
  const Attempt attempt = Worker(target.driver, supervision).run(job);
  return {.result = result_of(attempt.status),
          .detail = attempt.detail,
          .log = with_users_paths(attempt.log, kernel, supervision.scratch),
          .seconds = attempt.build_seconds > 0 ? attempt.build_seconds : attempt.seconds,
          .kernels = attempt.kernels};
}

std::vector<Remedy> usual_remedies(const std::string& options, const Device& device) {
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
    const BuildResult result = check.build.result;
    const BuildResult expected = kernel.expects_build_failure ? BuildResult::refused : BuildResult::built;
    check.as_expected = result == expected || result == BuildResult::skipped;
    if (result >= BuildResult::refused && !check.as_expected) {
      check.remedies = usual_remedies(kernel.options, check.target.device);
    }
    for (Remedy& remedy : check.remedies) tries.emplace_back(&check.target, &remedy);
  }
  for_each_index(tries.size(), jobs, [&](size_t i) {
    const auto [target, remedy] = tries[i];
    remedy->result = build_kernel(with_options(kernel, remedy->options), *target, supervision).result;
  });
  return checks;
}

std::string telling_words(std::string_view log) {
  auto words = split(trim(telling_line(log)), ' ');
  std::erase_if(words, is_place);
  return fmt::format("{}", fmt::join(words, " "));
}

std::string failure_signature(const KernelBuild& build) {
  const std::string words = telling_words(build.log);
  return valid_utf8(fmt::format("{}: {}{}{}", name_of(build.result), build.detail, words.empty() ? "" : "; ", words));
}

}  // namespace clq
