// Prints what a recorded program requires of its device, and how it judges it.
#pragma once

#include "script.hpp"

namespace clq {

// Lines that end the program unless the question can be put to the device.
std::string requirement_lines(const Script& script);

// Lines that print expected and observed, and the condition under which the device is healthy.
struct VerdictText {
  std::string lines;
  std::string healthy;
};

// For the error code in the variable `code`.
VerdictText code_verdict(const TracedCheck& check, const std::string& call);

// `observed` names the array that the call filled. `expected` is a free name for another.
VerdictText numbers_verdict(const TracedCheck& check, const std::string& observed, const std::string& expected);

inline bool is_of_array(const TracedCheck& check) { return check.expected.size() > size_of(check.scalar); }

}  // namespace clq
