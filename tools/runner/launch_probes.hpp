// Users' launch files as the probes of the suite `kernels`.
#pragma once

#include <filesystem>

#include "protocol.hpp"

namespace clq {

// A probe for each launch in these files and folders. Throws InputError for the first bad file.
std::vector<ProbeEntry> launch_probes(const std::vector<std::filesystem::path>& paths);

}  // namespace clq
