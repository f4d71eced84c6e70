// The commands, apart from how their arguments are parsed. Each throws InputError for what the user can mend.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "catalogue.hpp"
#include "column.hpp"
#include "errors.hpp"
#include "parallel.hpp"

namespace clq {

struct RunOptions {
  Selection selection;
  std::vector<std::string> drivers;
  std::vector<std::string> devices;
  std::vector<std::string> required;
  std::optional<std::filesystem::path> baseline;
  bool strict = false;
  Method method;
  std::optional<double> timeout;
  size_t jobs = available_cores() + 2;  // A probe that waits or hangs should not cost a core.
  std::string label;
  bool resume = false;
  bool timing = false;
  std::filesystem::path out = "clquirks-out";

  bool is_gate() const { return strict || baseline; }
};

// Within an output folder, where the tests of a ctest run keep what they share.
inline constexpr const char* ctest_folder_name = ".ctest";

enum class ListFormat { plain, json, markdown };

ExitCode run_command(const RunOptions& options);

// For a run that was refused: what an earlier one left in the folder must not pass for its results.
void disown_outputs(const std::filesystem::path& out);

ExitCode devices_command(const std::vector<std::string>& drivers, bool as_json);
ExitCode list_command(const std::vector<Suite>& suites, ListFormat format);
ExitCode explain_command(const ProbeId& id, bool as_program);
ExitCode baseline_command(const std::filesystem::path& matrix, const std::filesystem::path& folder);

}  // namespace clq
