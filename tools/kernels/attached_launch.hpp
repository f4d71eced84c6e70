#pragma once

#include <filesystem>

#include "model.hpp"

namespace clq {

// A user's launch as one file to attach: with its headers and data inside, and with no other test than the one named.
// Throws InputError.
std::string launch_to_attach(const std::string& file, const std::optional<CaseId>& only);

// A copy in `folder` that has its headers inside, so that a recording of it needs no other file. It is the file itself
// if that includes nothing.
std::string launch_to_record(const std::string& file, const std::filesystem::path& folder);

}  // namespace clq
