#include "installation.hpp"

#include <uv.h>

#include <array>

#include "environment.hpp"
#include "system.hpp"

namespace clq {

std::string_view suite_version() { return CLQUIRKS_VERSION; }

std::filesystem::path this_program() {
  std::array<char, 4096> path{};
  size_t size = path.size();
  uv_exepath(path.data(), &size);
  return path.data();
}

static std::string launcher() { return variable("CLQUIRKS_LAUNCHER"); }

std::vector<std::string> worker_command(std::vector<std::string> arguments) {
  const auto program = this_program().replace_filename(std::string("clquirks-worker") + this_system.program_suffix);
  arguments.insert(arguments.begin(), program.string());
  if (!launcher().empty()) arguments.insert(arguments.begin(), launcher());
  return arguments;
}

std::string emulator() {
  return launcher().empty() ? system_emulator() : std::filesystem::path(launcher()).filename().string();
}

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
