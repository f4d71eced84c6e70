#include "folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "errors.hpp"

namespace clq {

FolderLock::FolderLock(const std::filesystem::path& folder, Mode mode)
    : file_(open(folder.c_str(), O_DIRECTORY | O_CLOEXEC)) {
  const int kind = mode == Mode::shared ? LOCK_SH : LOCK_EX;
  const int waiting = mode == Mode::exclusive_after_waiting ? 0 : LOCK_NB;
  is_held_ = flock(static_cast<int>(file_), kind | waiting) == 0;
  if (is_held_ || errno != EWOULDBLOCK) return;
  close(static_cast<int>(file_));
  throw InputError("another run is writing to " + folder.string() + "; give each its own output folder");
}

FolderLock::~FolderLock() { close(static_cast<int>(file_)); }

}  // namespace clq
