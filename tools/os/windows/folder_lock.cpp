#include "folder_lock.hpp"

#include "errors.hpp"
#include "win32.hpp"

namespace clq {

// Windows locks only files, so the folder gets a hidden one.
FolderLock::FolderLock(const std::filesystem::path& folder, Mode mode) {
  HANDLE file = CreateFileW((folder / ".clquirks-lock").c_str(), GENERIC_READ,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS,
                            FILE_ATTRIBUTE_HIDDEN, nullptr);
  file_ = reinterpret_cast<std::intptr_t>(file);
  const DWORD kind = mode == Mode::shared ? 0 : LOCKFILE_EXCLUSIVE_LOCK;
  const DWORD waiting = mode == Mode::exclusive_after_waiting ? 0 : LOCKFILE_FAIL_IMMEDIATELY;
  OVERLAPPED from_start{};
  is_held_ = LockFileEx(file, kind | waiting, 0, 1, 0, &from_start);
  if (is_held_ || GetLastError() != ERROR_LOCK_VIOLATION) return;
  CloseHandle(file);
  throw InputError("another run is writing to " + folder.string() + "; give each its own output folder");
}

FolderLock::~FolderLock() { CloseHandle(reinterpret_cast<HANDLE>(file_)); }

}  // namespace clq
