#pragma once

#include <optional>
#include <string>

namespace clq {

// As a shell matches a file's name, except that a slash is nothing special.
bool matches_glob(const std::string& pattern, const std::string& text);

// Whether a POSIX extended expression matches some part of the text. Nothing if it is no such expression.
std::optional<bool> matches_pattern(const std::string& pattern, const std::string& text);

}  // namespace clq
