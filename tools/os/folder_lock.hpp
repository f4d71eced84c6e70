#pragma once

#include <cstdint>
#include <filesystem>

namespace clq {

// An advisory lock on a folder. It ends with this object or its process, however that dies.
class FolderLock {
 public:
  enum class Mode { exclusive, shared, exclusive_after_waiting };

  // Throws InputError if another process has it.
  FolderLock(const std::filesystem::path& folder, Mode mode);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  // A file system that has no locks is no reason to stop, so this may be false.
  bool is_held() const { return is_held_; }

 private:
  std::intptr_t file_;
  bool is_held_ = false;
};

}  // namespace clq
