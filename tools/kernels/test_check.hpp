// Launches a file's tests on every device, judges what they gave, and says whose fault it is where that can be known.
#pragma once

#include "inspection.hpp"

namespace clq {

enum class Blame {
  none,
  rounding,  // The values differ only as OpenCL allows.
  kernel,    // Oclgrind found a flaw in it.
  test,      // The kernel or the expectation, since it goes wrong alike everywhere.
  driver,    // Likely: Oclgrind found no flaw, and it is right elsewhere.
  unknown,
};
constexpr auto spellings(Blame) { return std::array{"none", "rounding", "kernel", "test", "driver", "unknown"}; }

struct TestRemedy {
  std::string change;
  std::string options;
  bool helps = false;
};

struct DeviceTest {
  const DeviceCheck* device = nullptr;
  TestRun run;
  std::vector<TestRemedy> remedies;
};

struct TestCheck {
  size_t index = 0;
  LaunchTest test;                          // With the tolerances that it was judged by.
  TestResult result = TestResult::skipped;  // The gravest of its devices'.
  Blame cause = Blame::none;
  std::vector<DeviceTest> devices;  // Those that built the program.
  Inspection inspection;
  std::vector<std::string> minority;  // Of a comparison. Empty after a tie.
  std::optional<TestRun> majority;    // One of the runs that it consists of.
  std::vector<std::string> notes;     // Sentences on the cause.

  // Also where it was to be compared, and there was nothing to compare it with.
  bool is_red() const;
};

// The checks' pointers lead into `builds`.
std::vector<TestCheck> check_tests(const UserKernel& kernel, const std::vector<DeviceCheck>& builds,
                                   const Inspector& inspector, const Supervision& supervision, size_t jobs);

}  // namespace clq
