// The commands for application teams: query, export, exec, check and fuzz.
// Each throws InputError for what the user can mend.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "campaign.hpp"
#include "drivers.hpp"
#include "errors.hpp"
#include "knowledge.hpp"
#include "text.hpp"

namespace clq {

struct DataChoice {
  std::vector<std::filesystem::path> matrices;  // The installed ones, if empty.
  bool with_installed = false;
};

// If any devices are `asked` about, the matrices of other drivers may come without their results.
Knowledge read_knowledge(const DataChoice& data, const std::vector<Device>& asked = {});

struct DeviceChoice {
  std::vector<std::string> drivers;
  std::vector<std::string> texts;

  bool includes(const Device& device) const {
    return texts.empty() || std::any_of(texts.begin(), texts.end(), [&](auto& text) { return matches(device, text); });
  }

  ExitCode report_none() const {
    const std::string choice = one_line(fmt::format("matches '{}'", fmt::join(texts, "' or '")));
    fmt::print(stderr, "clquirks: no OpenCL device {}\n", texts.empty() ? "was found" : choice);
    return ExitCode::no_device;
  }
};

inline void refuse_to_replace(const std::filesystem::path& input, const std::filesystem::path& output) {
  std::error_code either_is_missing;
  if (std::filesystem::equivalent(input, output, either_is_missing)) {
    throw InputError(fmt::format("writing {} would replace the input: choose another place", output.string()));
  }
}

enum class QueryFormat { plain, json, defines };

struct QueryOptions {
  DataChoice data;
  DeviceChoice devices;
  std::filesystem::path dump;
  bool local = false;
  std::vector<std::string> patterns;
  std::vector<std::filesystem::path> sources;
  bool all = false;
  QueryFormat format = QueryFormat::plain;
  IfUnknown if_unknown = IfUnknown::nearest;
};

struct ExportOptions {
  DataChoice data;
  std::filesystem::path header;
  std::filesystem::path kernel_header;
};

struct ExecOptions {
  std::vector<std::string> command;
  std::vector<std::string> fixes;
  bool no_fixes = false;
  std::filesystem::path capture;
  std::uint64_t capture_mebibytes = 256;
};

struct CheckOptions {
  std::vector<std::filesystem::path> kernels;
  DataChoice data;
  std::string options;
  DeviceChoice devices;
  double timeout = 60;
  double oclgrind_seconds = 30;
  size_t jobs = 1;
  bool as_json = false;
  bool reduce = false;
  bool write_tests = false;
  std::filesystem::path out;
};

struct FuzzOptions {
  CampaignPlan plan;
  DataChoice data;
  DeviceChoice devices;
  double timeout = 10;
  double reduction_seconds = 120;
  bool risky = false;
  bool only_generates = false;
  bool as_json = false;
  std::filesystem::path out = "clquirks-fuzz";
};

ExitCode fuzz_command(const FuzzOptions& options);
ExitCode query_command(const QueryOptions& options);
ExitCode export_command(const ExportOptions& options);
[[noreturn]] void exec_command(const ExecOptions& options);
ExitCode check_command(const CheckOptions& options);

}  // namespace clq
