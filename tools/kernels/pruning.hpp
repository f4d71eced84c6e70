// Drops what a program does not use, in a few large steps. A reducer that tries one piece at a time needs hours for it.
#pragma once

#include <functional>
#include <string>

namespace clq {

using AcceptsSource = std::function<bool(const std::string&)>;

// Takes out comments, then kernels, then the functions, types, constants and macros that nothing left names. Every step
// is put to `accepts`, and the last source that it accepted is returned.
std::string pruned(const std::string& source, const AcceptsSource& accepts);

// One kernel with all that it names, directly or not. It is not confirmed to build.
std::string reach_of_kernel(const std::string& source, const std::string& kernel);

}  // namespace clq
