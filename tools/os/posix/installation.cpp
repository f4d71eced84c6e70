#include "installation.hpp"

#include <uv.h>

#include <array>

#include "environment.hpp"

namespace clq {

std::string_view suite_version() { return CLQUIRKS_VERSION; }

std::filesystem::path this_program() {
  std::array<char, 4096> path{};
  size_t size = path.size();
  uv_exepath(path.data(), &size);
  return path.data();
}

std::filesystem::path worker_program() { return this_program().parent_path() / "clquirks-worker"; }

std::filesystem::path stand_in_folder() {
  return this_program().parent_path().parent_path() / "lib" / "clquirks" / "exec";
}

std::filesystem::path cache_folder() {
  std::array<char, 4096> home{};
  size_t size = home.size();
  uv_os_homedir(home.data(), &size);
  return std::filesystem::absolute(variable("XDG_CACHE_HOME", home.data() + std::string("/.cache"))) / "clquirks";
}

std::filesystem::path data_folder() { return this_program().parent_path().parent_path() / "share" / "clquirks"; }

}  // namespace clq
