#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "catalogue.hpp"
#include "column.hpp"
#include "parallel.hpp"

namespace clq {

struct RunOptions {
  Selection selection;
  std::vector<std::filesystem::path> kernels;
  std::vector<std::string> drivers;
  std::vector<std::string> devices;
  std::vector<std::string> required;
  std::optional<std::filesystem::path> baseline;
  bool is_test = false;  // Of CTest, which gates whether or not it has a baseline.
  bool strict = false;
  std::optional<Impact> fail_on;
  Method method;
  std::optional<double> timeout;
  size_t jobs = available_cores() + 2;  // A probe that waits or hangs should not cost a core.
  std::string label;
  bool resume = false;
  bool timing = false;
  std::filesystem::path out = "clquirks-out";

  bool is_gate() const { return is_test || strict || baseline || fail_on; }
};

// Within an output folder, where the tests of a ctest run keep what they share.
inline constexpr const char* ctest_folder_name = ".ctest";

}  // namespace clq
