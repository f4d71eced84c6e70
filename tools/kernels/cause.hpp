#pragma once

#include "test_check.hpp"

namespace clq {

// Sets the cause of a test's trouble and the notes on it, from what the devices and Oclgrind gave. It accuses a driver
// only where the kernel is clean, is right elsewhere, and uses nothing whose result is the driver's to choose.
void assign_cause(TestCheck& check, const UserKernel& kernel);

}  // namespace clq
