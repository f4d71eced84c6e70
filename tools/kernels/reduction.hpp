// Shrinks a kernel with C-Vise, while one device keeps failing on it in the same way.
#pragma once

#include <functional>

#include "interruption.hpp"
#include "kernel_check.hpp"

namespace clq {

// The hidden command through which C-Vise asks about each candidate.
inline constexpr const char* judge_command = "judge-candidate";

struct Reduction {
  const DeviceCheck* broken = nullptr;
  const DeviceCheck* witness = nullptr;  // Keeps building the kernel. Null if no device built it.
  std::string source;                    // The smallest so far.
  std::string stopped;                   // Why it is not finished; empty once it is.
  std::optional<Interrupted> interruption;
};

// Throws InputError, which says what to install.
void require_cvise();

// Chooses the devices: the worst failure, and a clean build. Nothing if no device failed on the kernel.
std::optional<Reduction> plan_reduction(const UserKernel& kernel, const std::vector<DeviceCheck>& checks);

// Calls `on_progress` each time the source has shrunk. An interruption is recorded in `reduction`, and not thrown.
void reduce(Reduction& reduction, const UserKernel& kernel, const Supervision& supervision, size_t jobs,
            const std::function<void()>& on_progress);

// Whether the candidate in the current folder still shows the failure that the plan describes.
bool judge_candidate(const std::filesystem::path& plan_file);

}  // namespace clq
