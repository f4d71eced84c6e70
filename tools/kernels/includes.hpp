#pragma once

#include "kernel_check.hpp"

namespace clq {

// The source with each #include line replaced by its file, so that a reduction can shrink the headers too. Lines stay
// where the file is not found. Conditions are not evaluated, so the caller must confirm that the result builds alike.
std::string with_includes_inlined(const Launch& kernel);

// The source as the system's `cpp` leaves it, given the macros that this device would define. Nothing if that fails or
// is not installed. It is not the driver's own preprocessor, so here too the caller must confirm the result.
std::optional<std::string> preprocessed(const Launch& kernel, const Device& device, const Scratch& scratch);

std::string without_include_folders(const std::string& options);

}  // namespace clq
