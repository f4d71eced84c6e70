#include "system.hpp"

#include <sys/event.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "strays.hpp"

namespace clq {

const System this_system{.program_suffix = "",
                         .library_suffix = ".dylib",
                         .list_separator = ':',
                         .null_device = "/dev/null",
                         .opencl_library = "/System/Library/Frameworks/OpenCL.framework/OpenCL",
                         .pocl_library = "libpocl.2.dylib",
                         .has_icd_files = false};

std::string distribution_name() {
  std::array<char, 64> version{};
  size_t size = version.size() - 1;
  sysctlbyname("kern.osproductversion", version.data(), &size, nullptr, 0);
  return std::string("macOS ") + version.data();
}

std::string system_emulator() {
  int is_translated = 0;
  size_t size = sizeof is_translated;
  sysctlbyname("sysctl.proc_translated", &is_translated, &size, nullptr, 0);
  return is_translated == 1 ? "Rosetta" : "";
}

// The framework is the one driver, with all of the devices.
std::vector<std::string> registered_drivers() { return {this_system.opencl_library}; }

std::vector<std::uint16_t> display_adapter_vendors() { return {}; }

std::string user_tag() { return std::to_string(getuid()); }

std::string short_name_for(const std::filesystem::path& folder) { return folder; }

void end_with_parent() {
  std::thread([parent = getppid()] {
    struct kevent its_exit {};
    EV_SET(&its_exit, parent, EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, nullptr);
    const int queue = kqueue();
    while (kevent(queue, &its_exit, 1, &its_exit, 1, nullptr) < 0 && errno == EINTR) {
    }
    if (queue >= 0) kill(0, SIGKILL);
  }).detach();
}

StrayCatcher::StrayCatcher() = default;
StrayCatcher::~StrayCatcher() = default;

}  // namespace clq
