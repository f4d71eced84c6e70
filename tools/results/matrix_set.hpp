// Reads the matrices that a query answers from.
#pragma once

#include <filesystem>
#include <vector>

#include "model.hpp"

namespace clq {

// Each path is a matrix, a run's folder or a folder of matrices. Throws InputError.
// Devices that differ get different ids, as in a merge.
// If any devices are `asked` about, a matrix that has none of their drivers may come without its results.
std::vector<Matrix> read_matrices(const std::vector<std::filesystem::path>& paths, const std::vector<Device>& asked);

}  // namespace clq
