#include "folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "errors.hpp"

namespace clq {

FolderLock::FolderLock(const std::filesystem::path& folder, Mode mode)
    : descriptor_(open(folder.c_str(), O_DIRECTORY | O_CLOEXEC)) {
  const int kind = mode == Mode::shared ? LOCK_SH : LOCK_EX;
  const int waiting = mode == Mode::exclusive_after_waiting ? 0 : LOCK_NB;
  // A file system that has no locks is no reason to stop.
  if (flock(descriptor_, kind | waiting) == 0 || errno != EWOULDBLOCK) return;
  close(descriptor_);
  throw InputError("another run is writing to " + folder.string() + "; give each its own output folder");
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace clq
