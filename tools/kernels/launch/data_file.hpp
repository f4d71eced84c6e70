#pragma once

#include "launch.hpp"

namespace clq {

// An argument's numbers from a NumPy file or a raw one, without padding. Throws InputError if they do not fit it.
Bytes read_data_file(const std::filesystem::path& file, const LaunchArgument& argument);

}  // namespace clq
