// What the systems call things, and where they keep their drivers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace clq {

struct System {
  const char* program_suffix;
  const char* library_suffix;
  char list_separator;  // As in PATH.
  const char* null_device;
  const char* opencl_library;  // The one that applications link.
  const char* pocl_library;
  bool has_icd_files;  // Then a folder with one such file shows the loader one driver.
};

extern const System this_system;

// "Debian GNU/Linux 12 (bookworm)". Empty if the kernel's own name says as much.
std::string distribution_name();

// What stands in for the system, such as "Wine 8.0". Empty on the real thing.
std::string system_emulator();

// Where there are no .icd files: the libraries that applications get their platforms from.
std::vector<std::string> registered_drivers();

// The PCI vendor ids of the display adapters, where no file tells them.
std::vector<std::uint16_t> display_adapter_vendors();

// Tells this user's things from others' in the temporary folder.
std::string user_tag();

// A name by which a child reaches the folder, and that is short enough for a socket in it.
std::string short_name_for(const std::filesystem::path& folder);

}  // namespace clq
