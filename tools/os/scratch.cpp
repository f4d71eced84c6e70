#include "scratch.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <thread>

#include "errors.hpp"
#include "files.hpp"
#include "interruption.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view scratch_prefix = "clquirks-scratch-";
constexpr const char* locked_mark = "locked";

// A folder is abandoned if its owner once held its lock, and no longer does.
bool is_abandoned(const fs::directory_entry& entry) {
  std::error_code ignored;
  if (!entry.path().filename().native().starts_with(fs::path(scratch_prefix).native())) return false;
  if (entry.is_symlink(ignored) || !fs::exists(entry.path() / locked_mark, ignored)) return false;
  try {
    return FolderLock(entry.path(), FolderLock::Mode::exclusive).is_held();
  } catch (const InputError&) {
    return false;
  }
}

void remove_abandoned(const fs::path& parent) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(parent, ignored)) {
    if (is_abandoned(entry)) fs::remove_all(entry.path(), ignored);
  }
}

}  // namespace

Scratch::Scratch() {
  defer_interruptions();
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (error) throw InputError("cannot use the temporary folder that TMPDIR names: " + error.message());
  remove_abandoned(parent);
  path_ = make_unique_folder(fs::absolute(parent), scratch_prefix);
  if (lock_.emplace(path_, FolderLock::Mode::exclusive_after_waiting).is_held())
    std::ofstream(path_ / locked_mark).flush();
}

Scratch::~Scratch() {
  // Windows removes no folder that has an open file.
  lock_.reset();
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void Scratch::check_room() const {
  constexpr std::uintmax_t least_free = 16 << 20;
  constexpr size_t trial_bytes = 256 << 10;
  // Only a real file meets a quota, or a lack of inodes.
  const fs::path trial = path_ / fmt::format("room-{}", std::hash<std::thread::id>()(std::this_thread::get_id()));
  int error = std::ofstream(trial) << std::string(trial_bytes, ' ') << std::flush ? 0 : errno;
  std::error_code may_be_missing;
  fs::remove(trial, may_be_missing);
  if (error == 0 && fs::space(path_).available < least_free) error = ENOSPC;
  if (error == 0) return;
  throw InputError(
      fmt::format("the temporary folder {} is full ({}), so no driver can be judged; free {} MiB or set TMPDIR",
                  path_.parent_path().string(), std::strerror(error), least_free >> 20));
}

fs::path Scratch::new_folder() const { return make_unique_folder(path_, ""); }

}  // namespace clq
