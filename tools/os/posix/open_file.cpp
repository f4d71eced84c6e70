#include "open_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "errors.hpp"
#include "files.hpp"

namespace clq {

File open_to_read(const std::filesystem::path& path) { return File(std::fopen(path.c_str(), "rbe")); }

File create_new_file(const std::filesystem::path& path) { return File(std::fopen(path.c_str(), "wbxe")); }

bool flush_to_disk(std::FILE* file) { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }

void make_private_folder(const std::filesystem::path& folder) {
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    throw InputError(fmt::format("cannot make the folder {}: {}", folder.string(), std::strerror(errno)));
  }
  struct stat found {};
  if (lstat(folder.c_str(), &found) != 0 || !S_ISDIR(found.st_mode) || found.st_uid != geteuid()) {
    throw InputError(folder.string() + " is not a folder of your own; remove it, or choose another");
  }
  std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
}

std::string option_word_for(const std::filesystem::path& folder, const std::filesystem::path& link) {
  std::error_code already_there;
  create_directory_symlink(folder, link, already_there);
  return link;
}

bool is_writable(const std::filesystem::path& folder) { return access(folder.c_str(), W_OK) == 0; }

}  // namespace clq
