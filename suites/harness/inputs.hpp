// For a case that tries many inputs.
#pragma once

#include "checks.hpp"

namespace clq {

// A check that does not hold names the input.
inline void for_input(const std::string& input, const std::function<void()>& checks) {
  try {
    expect_no_error(checks);
  } catch (Mismatch& mismatch) {
    mismatch.observed += ", for " + input;
    throw;
  }
}

}  // namespace clq
