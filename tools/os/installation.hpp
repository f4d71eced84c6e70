#pragma once

#include <filesystem>
#include <string_view>

namespace clq {

std::string_view suite_version();

// Everything is found from the running program, so a build tree or an installed one can be moved.
std::filesystem::path this_program();
std::filesystem::path worker_program();

// share/clquirks: holds matrices/, baselines/ and the schema.
std::filesystem::path data_folder();

}  // namespace clq
