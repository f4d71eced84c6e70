#include "scratch.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "errors.hpp"
#include "interruption.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = "clquirks-scratch-";
constexpr const char* locked_mark = "locked";

fs::path make_unique_folder(const fs::path& parent, std::string_view name_prefix) {
  std::string name = parent / fmt::format("{}XXXXXX", name_prefix);
  if (!mkdtemp(name.data())) {
    throw InputError(fmt::format("cannot make a temporary folder in {}: {}", parent.string(), std::strerror(errno)));
  }
  return name;
}

int open_folder(const fs::path& folder) { return open(folder.c_str(), O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC); }

// A folder is abandoned if its owner once held its lock, and no longer does.
void remove_abandoned(const fs::path& parent) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(parent, ignored)) {
    if (!entry.path().filename().string().starts_with(prefix) || !fs::exists(entry.path() / locked_mark, ignored)) {
      continue;
    }
    const int folder = open_folder(entry.path());
    if (flock(folder, LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry.path(), ignored);
    close(folder);
  }
}

}  // namespace

Scratch::Scratch() {
  defer_interruptions();
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (error) throw InputError("cannot use the temporary folder that TMPDIR names: " + error.message());
  remove_abandoned(parent);
  path_ = make_unique_folder(fs::absolute(parent), prefix);
  lock_ = open_folder(path_);
  if (flock(lock_, LOCK_EX) == 0) std::ofstream(path_ / locked_mark).flush();
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  close(lock_);
}

void Scratch::check_room() const {
  constexpr std::uintmax_t least_free = 16 << 20;
  constexpr off_t trial_bytes = 256 << 10;
  // Only a real file meets a quota, or a lack of inodes.
  std::string name = path_ / "room-XXXXXX";
  const int trial = mkostemp(name.data(), O_CLOEXEC);
  int error = trial < 0 ? errno : posix_fallocate(trial, 0, trial_bytes);
  unlink(name.c_str());
  close(trial);
  if (error == 0 && fs::space(path_).available < least_free) error = ENOSPC;
  if (error == 0) return;
  throw InputError(
      fmt::format("the temporary folder {} is full ({}), so no driver can be judged; free {} MiB or set TMPDIR",
                  path_.parent_path().string(), std::strerror(error), least_free >> 20));
}

fs::path Scratch::new_folder() const { return make_unique_folder(path_, ""); }

}  // namespace clq
