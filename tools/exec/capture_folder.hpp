// The folder of `exec --capture`: makes launch files of what the hooks leave in it.
#pragma once

#include <filesystem>

#include "hook_messages.hpp"

namespace clq {

class CaptureFolder {
 public:
  // A folder that is made here is private, and so is each file. Throws InputError.
  explicit CaptureFolder(const std::filesystem::path& folder);
  ~CaptureFolder();
  CaptureFolder(const CaptureFolder&) = delete;
  CaptureFolder& operator=(const CaptureFolder&) = delete;

  const std::filesystem::path& for_hooks() const { return raw_; }

  // Writes the launch files, and tells of them and of what was not captured.
  std::string finish(const std::vector<HookNote>& notes) const;

 private:
  void write_launch(const std::filesystem::path& raw_launch) const;

  std::filesystem::path folder_, raw_;
};

}  // namespace clq
