#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clq {

std::string_view suite_version();

// Everything is found from the running program, so a build tree or an installed one can be moved.
std::filesystem::path this_program();

// Under an emulator of another processor, CLQUIRKS_LAUNCHER names the program that starts it.
std::vector<std::string> worker_command(std::vector<std::string> arguments);

// What workers run under, such as "qemu-aarch64" or "Wine 8.0". Empty on a real system.
std::string emulator();

// Holds the stand-in for the OpenCL loader, under the names by which programs ask for that.
std::filesystem::path stand_in_folder();

// The user's own, for what can be found out again. It may not exist.
std::filesystem::path cache_folder();

// share/clquirks: holds matrices/, baselines/ and the schema.
std::filesystem::path data_folder();

}  // namespace clq
