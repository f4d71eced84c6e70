#include "installation.hpp"

#include <uv.h>

#include <array>

namespace clq {

std::string_view suite_version() { return CLQUIRKS_VERSION; }

std::filesystem::path this_program() {
  std::array<char, 4096> path{};
  size_t size = path.size();
  uv_exepath(path.data(), &size);
  return path.data();
}

std::filesystem::path worker_program() { return this_program().parent_path() / "clquirks-worker"; }

std::filesystem::path data_folder() { return this_program().parent_path().parent_path() / "share" / "clquirks"; }

}  // namespace clq
