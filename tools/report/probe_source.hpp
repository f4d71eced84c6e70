// The probes' own text, which is built into the program. It is cut by lines, as clang-format lays them out.
#pragma once

#include <map>
#include <string_view>

#include "protocol.hpp"

namespace clq {

// The suites and all that they include, by path from the project's root.
const std::map<std::string_view, std::string_view>& embedded_sources();

// How a probe names the kernel file of that path, quotes and all.
std::string kernel_file_literal(std::string_view path);

std::vector<std::string> kernel_files_named_in(std::string_view code);

struct ProbeText {
  size_t first_line = 0;  // Of its PROBE, counted from 1.
  std::string history;    // The comment above it.
  std::string code;       // Its body.
  bool has_control = false;
};

// All empty for a launch.
ProbeText probe_text(const ProbeEntry& entry);

struct ProbeListing {
  std::string code;                // Its body.
  std::vector<std::string> files;  // The kernel files that its own file names, and then that file.
};

// For a reader who has a matrix, and no catalogue. Nothing if no file spells out this id.
std::optional<ProbeListing> probe_listing(const ProbeId& probe);

}  // namespace clq
