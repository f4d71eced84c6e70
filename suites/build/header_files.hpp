// Puts headers where a compiler can read them.
#pragma once

#include <fstream>

#include "programs.hpp"

namespace clq {

inline std::string folder_with_header(const std::filesystem::path& folder, int value) {
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "value.h") << "#define VALUE " << value << "\n";
  return folder.string();
}

// The probes choose which paths have spaces, so the user's temporary folder must have none.
inline std::filesystem::path plain_folder() {
  auto folder = scratch_folder();
  skip_unless(folder.string().find_first_of(" \"") == std::string::npos, "the temporary folder's path has a space");
  return folder;
}

}  // namespace clq
