// The usual changes to what a compiler is given, and to what it answers.
#pragma once

#include <optional>

#include "calls.hpp"

namespace hooks {

// Whether `text` holds a match of this ECMAScript regular expression.
bool matches(const std::string& text, const std::string& pattern);

std::string replace_matches(const std::string& text, const std::string& pattern, const std::string& replacement);

// The compiler sees `edit(source)`.
void edit_source(const std::function<std::string(const std::string&)>& edit);

// The compiler sees each match of a regular expression replaced.
void replace_in_source(const std::string& pattern, const std::string& replacement);

// The compiler sees these lines first: a `#define` makes a built-in wrong.
void prepend_to_source(const std::string& lines);

// clBuildProgram and clCompileProgram see `edit(options)`.
void edit_options(const std::function<std::string(const std::string&)>& edit);

struct BuildFailure {
  cl_int code = CL_BUILD_PROGRAM_FAILURE;
  std::string log;
  std::string binary;  // What CL_PROGRAM_BINARIES then gives.
};

// clBuildProgram first calls `judge(source, options)`, and fails as that says. It may crash or hang instead.
void judge_builds(const std::function<std::optional<BuildFailure>(const std::string&, const std::string&)>& judge);

// A source that holds a match of `pattern` does not build.
void reject_source(const std::string& pattern, const std::string& log);

// The compiler crashes on a source that holds a match of `pattern`.
void crash_on_source(const std::string& pattern);

std::string source_of(cl_program program);
std::string source_of(cl_kernel kernel);

}  // namespace hooks
