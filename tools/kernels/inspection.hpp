// Asks Oclgrind, a simulator that watches every access, whether a kernel is itself at fault.
#pragma once

#include "test_run.hpp"

namespace clq {

enum class FlawKind { race, out_of_bounds, uninitialised, divergence, misaligned };
constexpr auto spellings(FlawKind) {
  return std::array{"race", "out-of-bounds", "uninitialised", "divergence", "misaligned"};
}

struct FlawPlace {
  std::string file;
  size_t line = 0;
  bool operator==(const FlawPlace&) const = default;
};

// Something that a kernel does, and whose result OpenCL leaves undefined.
struct Flaw {
  FlawKind kind = FlawKind::race;
  std::string message;            // Oclgrind's own words.
  std::vector<FlawPlace> places;  // A race has two, unless they are one line.
  bool is_in_copy = false;        // Of a whole structure or array.
};

struct Inspection {
  std::vector<Flaw> flaws;
  std::string gap;  // Why a flaw may have been missed. Empty if every work-item ran under every check.
  TestRun run;      // Oclgrind's own result.

  bool is_clean() const { return flaws.empty() && gap.empty(); }
};

inline bool is_oclgrind(const Device& device) { return device.platform == "Oclgrind"; }

struct Inspector {
  std::optional<Target> oclgrind;
  double seconds = 0;  // For the tests of one file. A launch that has begun by then may take as long again.
};

// Oclgrind need not be among the devices that are listed, nor be registered. With no seconds it is not looked for.
Inspector find_inspector(const std::vector<Target>& listed, double seconds, const Scratch& scratch);

// The user's options, as the inspection has them.
std::string options_for_inspection(const std::string& options);

// One for each of these tests.
std::map<size_t, Inspection> inspect(const UserKernel& kernel, const std::vector<size_t>& tests,
                                     const Inspector& inspector, const Scratch& scratch);

}  // namespace clq
