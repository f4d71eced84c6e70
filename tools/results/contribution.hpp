#pragma once

#include <string>
#include <vector>

#include "model.hpp"

namespace clq {

// Why the matrix cannot be published as what its drivers do, each as a sentence. None if it can.
std::vector<std::string> objections_to(const Matrix& matrix, const std::vector<Probe>& catalogue);

}  // namespace clq
