#pragma once

#include "model.hpp"

namespace clq {

// A user's launch as one file to attach: with its headers and data inside, and with no other test than the one named.
// Throws InputError.
std::string launch_to_attach(const std::string& file, const std::optional<CaseId>& only);

}  // namespace clq
