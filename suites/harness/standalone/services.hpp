// The services of a probe that runs as a program of its own. `report` supplies `kernel_files`.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace clq {

extern const std::map<std::string, std::string> kernel_files;

inline std::string kernel_file(const std::string& path) { return kernel_files.at(path); }

inline void note(const std::string& remark) { std::cout << "note: " << remark << std::endl; }

// The one case that the command line names, if it does.
inline std::string only_case;

struct CaseCounts {
  int passed = 0;
  int failed = 0;
  int skipped = 0;
};

inline CaseCounts case_counts;

inline bool is_chosen(const std::string& id) { return only_case.empty() || id == only_case; }

inline bool is_thorough() { return !only_case.empty(); }

inline void run_case(const std::string& id, const std::function<void()>& body);

inline void attach_picture(const std::string&, int, int, const std::vector<unsigned char>&) {}

inline std::filesystem::path scratch_folder() {
  std::string name = std::filesystem::temp_directory_path() / "repro-XXXXXX";
  return mkdtemp(name.data());
}

inline std::filesystem::path reference_folder() { return {}; }

inline bool large_sizes() { return false; }

inline bool slow_device(const auto&) { return false; }

}  // namespace clq
