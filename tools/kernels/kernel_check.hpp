// Builds a user's kernel on a device, in a process of its own.
#pragma once

#include <filesystem>

#include "drivers.hpp"

namespace clq {

inline constexpr size_t max_kernel_bytes = size_t{16} << 20;
inline constexpr size_t max_options_bytes = size_t{16} << 10;

// In order of how surely the driver is at fault. `unusable`: the device failed before it saw the kernel.
enum class BuildResult { built, unusable, refused, timed_out, crashed };
constexpr auto spellings(BuildResult) { return std::array{"built", "unusable", "refused", "timed-out", "crashed"}; }

struct UserKernel {
  std::string source;
  std::string options;
  std::filesystem::path folder;  // Searched for includes, after the folders in the options.
};

// Throws InputError.
UserKernel read_kernel(const std::filesystem::path& file, const std::string& options);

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
};

// Builds the kernel on each device and, where that fails, builds it again with each remedy.
std::vector<DeviceCheck> check_kernel(const UserKernel& kernel, const std::vector<Target>& targets,
                                      const Supervision& supervision, size_t jobs);

// Equal for two builds that failed in the same way, wherever in the source that was.
std::string failure_signature(const KernelBuild& build);

}  // namespace clq
