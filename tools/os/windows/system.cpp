#include "system.hpp"

#include "win32.hpp"

namespace clq {

const System this_system{.program_suffix = ".exe",
                         .library_suffix = ".dll",
                         .list_separator = ';',
                         .null_device = "NUL",
                         .opencl_library = "OpenCL.dll",
                         .pocl_library = "pocl.dll",
                         .has_icd_files = false};

std::string distribution_name() {
  uv_utsname_t system{};
  uv_os_uname(&system);
  return system.version;
}

std::string system_emulator() {
  void* version = reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version"));
  return version ? std::string("Wine ") + reinterpret_cast<const char* (*)()>(version)() : "";
}

// Each user has a temporary folder of their own.
std::string user_tag() { return "own"; }

std::string short_name_for(const std::filesystem::path& folder) { return folder.string(); }

}  // namespace clq
