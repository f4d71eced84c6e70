#pragma once

#include <string>

namespace clq {

// As a shell matches a file's name, except that a slash is nothing special.
bool matches_glob(const std::string& pattern, const std::string& text);

}  // namespace clq
