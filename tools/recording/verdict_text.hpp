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

// A statement that prints the words, and then the value of an expression if there is one.
std::string print_line(const std::string& words, const std::string& value = "");

std::string allowed_words(const TracedCheck& check);  // "CL_INVALID_VALUE or CL_INVALID_EVENT".

// For the error code in the variable `code`, which is printed after `opening`.
VerdictText code_verdict(const TracedCheck& check, const std::string& opening);

// `observed` names the array that the call filled. `expected` is a free name for another.
VerdictText numbers_verdict(const TracedCheck& check, const std::string& observed, const std::string& expected);

}  // namespace clq
