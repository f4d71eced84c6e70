// Shrinks a kernel with C-Vise, while one device keeps failing on it in the same way.
#pragma once

#include <functional>

#include "candidate.hpp"
#include "file_check.hpp"
#include "interruption.hpp"

namespace clq {

// The hidden command through which C-Vise asks about each candidate.
inline constexpr const char* judge_command = "judge-candidate";

struct Reduction {
  const FileCheck* file = nullptr;
  const DeviceCheck* broken = nullptr;
  const DeviceTest* launch = nullptr;  // Null if it is the build that fails.
  Criteria criteria;
  std::string source;   // The smallest so far.
  std::string stopped;  // Why it is not finished; empty once it is.
  std::optional<Interrupted> interruption;

  // The source, with its test if it has one.
  std::string text() const;
};

// Throws InputError, which says what to install.
void require_cvise();

// Chooses the worst failure of a build, or else of a launch, and a witness. Nothing if there is no failure that is safe
// to reduce: a launch needs a witness, and Oclgrind's word that the kernel is clean.
std::optional<Reduction> plan_reduction(const std::vector<FileCheck>& files, const CheckMeans& means);

// Calls `on_progress` each time the source has shrunk. An interruption is recorded in `reduction`, and not thrown.
void reduce(Reduction& reduction, const Scratch& scratch, size_t jobs, const std::function<void()>& on_progress);

// Whether the candidate in the current folder still shows the failure that the plan describes.
bool judge_candidate(const std::filesystem::path& plan_file, const std::filesystem::path& working_folder);

}  // namespace clq
