#pragma once

#include <filesystem>
#include <string_view>

namespace clq {

std::string_view suite_version();

// Everything is found from the running program, so a build tree or an installed one can be moved.
std::filesystem::path this_program();
std::filesystem::path worker_program();

// Holds the stand-in for the OpenCL loader, under the names by which programs ask for that.
std::filesystem::path stand_in_folder();

// The user's own, for what can be found out again. It may not exist.
std::filesystem::path cache_folder();

// share/clquirks: holds matrices/, baselines/ and the schema.
std::filesystem::path data_folder();

}  // namespace clq
