// All that `clquirks check` finds out about one file.
#pragma once

#include "known_findings.hpp"
#include "test_check.hpp"

namespace clq {

struct DeviceRecord {
  std::vector<KnownFinding> touched;
  std::vector<ProbeId> resembles;  // The recorded findings that a crash here looks like.
  bool has_trouble = false;        // Of which the driver may be the cause.
};

// It is moved and never copied, since its tests point into its builds.
struct FileCheck {
  UserKernel kernel;
  std::vector<DeviceCheck> builds;
  std::vector<TestCheck> tests;
  std::vector<DeviceRecord> records;  // One for each build.

  bool is_red() const;

  // Whether any device got to build it or, if it has tests, to run one.
  bool was_tried() const;
};

struct CheckMeans {
  std::vector<Target> targets;
  Inspector inspector;
  const Knowledge& knowledge;
  Supervision supervision;
};

FileCheck check_file(const UserKernel& kernel, const CheckMeans& means, size_t jobs);

}  // namespace clq
