// Writes a first test for each kernel of a file, from what a driver says of its arguments.
#pragma once

#include "kernel_check.hpp"

namespace clq {

// blur.test.cl for blur.cl. It includes that file, and so follows its changes.
std::filesystem::path starter_path(const std::filesystem::path& kernel_file);

struct Starter {
  std::string text;                   // Empty if no kernel could be given a test.
  std::vector<std::string> left_out;  // Which kernels, and why.
};

// Asks one device after another, until one tells the arguments.
Starter starter_for(const UserKernel& kernel, const std::vector<Target>& targets, const Supervision& supervision);

}  // namespace clq
