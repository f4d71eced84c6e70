// Tells the floating-point differences that OpenCL allows from those that it does not.
#pragma once

#include "test_run.hpp"

namespace clq {

// A device, and the options that it built the kernel with.
struct Party {
  Target target;
  std::string options;
};

struct Dispute {
  size_t index = 0;  // Of the test.
  LaunchTest test;   // With the tolerances that it was judged by.
  Party anchor;      // One that was right, or of the majority; failing that, any.
  std::vector<Party> others;
  bool expectation_is_party = false;  // Nobody gave the expected values, so those are set against the anchor's too.
};

// Runs everybody again without the freedoms that can be switched off. If they still differ, it measures how far the
// errors that built-ins are allowed move each value. Says what accounts for all of the difference, if that does.
std::optional<std::string> lawful_account(const UserKernel& kernel, const Dispute& dispute,
                                          const Supervision& supervision);

// Whether this source divides, on a device that cannot be made to round a quotient correctly.
bool may_divide_loosely(std::string_view source, const Device& device);

}  // namespace clq
