// Builds a user's kernel on a device, in a process of its own.
#pragma once

#include <filesystem>

#include "drivers.hpp"
#include "launch.hpp"

namespace clq {

inline constexpr size_t max_kernel_bytes = size_t{16} << 20;
inline constexpr size_t max_options_bytes = size_t{16} << 10;

inline constexpr std::string_view no_optimisation = "-cl-opt-disable";

// In order of how surely the driver is at fault. `skipped`: the device lacks what the file's [config] requires.
// `unusable`: the device failed before it saw the kernel.
enum class BuildResult { built, skipped, unusable, refused, timed_out, crashed };
constexpr auto spellings(BuildResult) {
  return std::array{"built", "skipped", "unusable", "refused", "timed-out", "crashed"};
}

struct UserKernel : Launch {
  std::filesystem::path file;
};

// The options are added to the file's own. Throws InputError.
UserKernel read_kernel(const std::filesystem::path& file, const std::string& options);

UserKernel with_options(UserKernel kernel, const std::string& options);
std::string with_option(const std::string& options, std::string_view option);

// Takes out every option that begins so.
std::string without_option(const std::string& options, std::string_view start);

// Writes the source into `folder`, and says how a worker is to build it.
LaunchOrder staged(const UserKernel& kernel, const Scratch& scratch, const std::filesystem::path& folder);

// Puts the user's names for those that `staged` and the driver made up, in a log and in one file's name.
std::string with_users_paths(const std::string& log, const UserKernel& kernel, const Scratch& scratch);
std::string users_file(const std::string& name, const UserKernel& kernel);

struct KernelBuild {
  BuildResult result = BuildResult::unusable;
  std::string detail;
  std::string log;
  double seconds = 0;
  std::vector<KernelLimits> kernels;
};

KernelBuild build_kernel(const UserKernel& kernel, const Target& target, const Supervision& supervision);

struct Remedy {
  std::string change;   // "add -cl-opt-disable".
  std::string options;  // All of them, after the change.
  BuildResult result = BuildResult::unusable;
};

// The changes of options that are worth a try on this device. Their results are not yet set.
std::vector<Remedy> usual_remedies(const std::string& options, const Device& device);

struct DeviceCheck {
  Target target;
  KernelBuild build;
  std::vector<Remedy> remedies;
  bool as_expected = false;  // It built or, where the file says that it must not, was refused. Or it was skipped.
};

// Builds the kernel on each device and, where that fails, builds it again with each remedy.
std::vector<DeviceCheck> check_kernel(const UserKernel& kernel, const std::vector<Target>& targets,
                                      const Supervision& supervision, size_t jobs);

// The words of the line of a log that says what went wrong, less those that name a place. Empty if there is none.
std::string telling_words(std::string_view log);

// Equal for two builds that failed in the same way, wherever in the source that was.
std::string failure_signature(const KernelBuild& build);

}  // namespace clq
