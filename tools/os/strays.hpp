#pragma once

#include <set>

namespace clq {

// A driver may start a process that leaves its worker's group. On Linux such orphans become our own children while this
// object lives, and are killed when it goes. On Windows they end with us. macOS cannot adopt one.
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
