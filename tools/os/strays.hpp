#pragma once

#include <set>

namespace clq {

// A driver may start a process that leaves its worker's group. While this object lives, such orphans become our own
// children; when it goes, every child that is left is killed.
class StrayCatcher {
 public:
  StrayCatcher();
  ~StrayCatcher();
  StrayCatcher(const StrayCatcher&) = delete;
  StrayCatcher& operator=(const StrayCatcher&) = delete;

 private:
  std::set<int> inherited_;  // A shell that execs us leaves its own children, such as the `tee` of a log, to us.
};

}  // namespace clq
