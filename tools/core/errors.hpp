#pragma once

#include <stdexcept>

namespace clq {

// Only a test under CTest ends as `skipped`.
enum class ExitCode { done = 0, red = 1, bad_input = 2, no_device = 3, skipped = 77 };

// Something the user can mend: an argument, a path or a file. It is printed as one line, with exit code 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace clq
