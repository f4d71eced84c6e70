#pragma once

#include "diff.hpp"

namespace clq {

// `alerts` are those of the new matrix: a comparison with a run that broke off is not the whole story either.
std::string diff_text(const Diff& diff, const std::vector<std::string>& alerts);
std::string diff_json(const Diff& diff, const std::vector<std::string>& alerts);

}  // namespace clq
