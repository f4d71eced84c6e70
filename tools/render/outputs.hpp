#pragma once

#include <filesystem>

#include "model.hpp"

namespace clq {

// Replaces matrix.json, matrix.md, matrix.html and junit.xml in the folder: all of them or none. Throws InputError.
void write_outputs(const Matrix& matrix, const std::filesystem::path& folder);

}  // namespace clq
