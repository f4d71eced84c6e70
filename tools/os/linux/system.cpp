#include "system.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "text.hpp"

namespace clq {

const System this_system{.program_suffix = "",
                         .library_suffix = ".so",
                         .list_separator = ':',
                         .null_device = "/dev/null",
                         .opencl_library = "libOpenCL.so.1",
                         .pocl_library = "libpocl.so.2",
                         .has_icd_files = true};

std::string distribution_name() {
  constexpr std::string_view key = "PRETTY_NAME=";
  std::ifstream release("/etc/os-release");
  for (std::string line; std::getline(release, line);) {
    if (line.starts_with(key)) return replace_all(line.substr(key.size()), "\"", "");
  }
  return "";
}

std::string system_emulator() { return ""; }

std::vector<std::string> registered_drivers() { return {}; }

std::vector<std::uint16_t> display_adapter_vendors() { return {}; }

std::string user_tag() { return std::to_string(getuid()); }

// The descriptor stays open until this process ends.
std::string short_name_for(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_DIRECTORY | O_CLOEXEC);
  return descriptor < 0 ? folder.string() : fmt::format("/proc/{}/fd/{}", getpid(), descriptor);
}

void end_with_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

}  // namespace clq
