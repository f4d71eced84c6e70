#include "source_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "probe_source.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr std::string_view program_opening = R"(// The clquirks probe {probe}. Start reading at line {line}.
// Copyright (c) The clquirks authors. SPDX-License-Identifier: MIT
//
// This is {file} as it is written, with the files that it includes set in their places,
// and then a main that runs this one probe. Its TRIGGER block shows the fault.
//
//   c++ -std=c++20 -g -static-libstdc++ repro.cpp -lOpenCL -o repro      (with MinGW, add -static -lquadmath)
//   ./repro [--case ID] [--workaround] [DEVICE: an index, or text in its or its platform's name]
//
// Without --case it runs {cases}.
// It exits with 0 if the device is healthy, 1 if it is affected, and 2 if the question could not be put to it.
)";

constexpr std::string_view subject_definition = R"(
const repro::Subject& repro::subject() {{
  static const Subject reported{{
      .probe = "{}",
      .reported_case = "{}",
      .has_control = {},
      .kernel_files = {{{}}},
  }};
  return reported;
}}
)";

// As the compiler seeks it: beside the file that names it, and then on the include path.
std::optional<std::string> embedded_header(std::string_view name, const std::filesystem::path& includer) {
  for (const std::filesystem::path& folder :
       {includer.parent_path(), {"suites/harness"}, {"reference"}, {"tools/core/terms"}, {"tools/os/probing"}}) {
    const std::string path = (folder / name).lexically_normal().generic_string();
    if (embedded_sources().contains(path)) return path;
  }
  return std::nullopt;
}

class Expansion {
 public:
  Expansion(std::string marked_file, size_t marked_line)
      : marked_file_(std::move(marked_file)), marked_line_(marked_line) {}

  void add(const std::string& path) {
    if (!added_.insert(path).second) return;
    text_ += fmt::format("\n// ======== {} ========\n", path);
    size_t number = 0;
    for (const std::string_view line : split(embedded_sources().at(path), '\n')) {
      if (++number == marked_line_ && path == marked_file_) lines_before_mark_ = split(text_, '\n').size() - 1;
      if (line.starts_with("#include \"")) {
        include(split(line, '"').at(1), path);
      } else if (line != "#pragma once") {
        text_.append(line).append("\n");
      }
    }
  }

  bool has(const std::string& path) const { return added_.contains(path); }
  const std::string& text() const { return text_; }
  size_t lines_before_mark() const { return lines_before_mark_; }

 private:
  // The one header that is not embedded is generated, and only wraps the calls for a worker's supervisor.
  void include(std::string_view name, const std::string& includer) {
    const auto header = embedded_header(name, includer);
    if (!header || has(*header)) return;
    add(*header);
    text_ += fmt::format("// ======== {}, continued ========\n", includer);
  }

  std::string marked_file_;
  size_t marked_line_;
  size_t lines_before_mark_ = 0;
  std::set<std::string> added_;
  std::string text_;
};

std::string kernel_file_entries(const std::string& program) {
  std::string entries;
  for (const std::string& path : kernel_files_named_in(program)) {
    entries +=
        fmt::format("\n{{{}, R\"kernel({})kernel\"}},\n", kernel_file_literal(path), embedded_sources().at(path));
  }
  return entries;
}

}  // namespace

std::string source_program(const ProbeEntry& entry, const CaseId& reported) {
  const ProbeText probe = probe_text(entry);
  Expansion files(entry.source_file, probe.first_line);
  files.add(entry.source_file);
  if (files.has("suites/simulation/workload.hpp")) files.add("suites/simulation/workload.cpp");
  files.add("suites/harness/repro_main.cpp");
  files.add("tools/os/probing/host.cpp");

  const size_t line = split(program_opening, '\n').size() + files.lines_before_mark();
  const std::string cases = reported == whole_case ? "the probe's usual cases" : "the case " + reported.text;
  return fmt::format(program_opening, fmt::arg("probe", entry.probe.id.text), fmt::arg("line", line),
                     fmt::arg("file", entry.source_file), fmt::arg("cases", cases)) +
         files.text() +
         fmt::format(subject_definition, entry.probe.id.text, reported.text, probe.has_control,
                     kernel_file_entries(files.text()));
}

}  // namespace clq
