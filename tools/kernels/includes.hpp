#pragma once

#include "kernel_check.hpp"

namespace clq {

// The source with each #include line replaced by its file, so that a reduction can shrink the headers too. Lines stay
// where the file is not found. Conditions are not evaluated, so the caller must confirm that the result builds alike.
std::string with_includes_inlined(const Launch& kernel);

std::string without_include_folders(const std::string& options);

}  // namespace clq
