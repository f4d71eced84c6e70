#include "strays.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace clq {
namespace {

std::set<int> children() {
  std::set<int> found;
  std::ifstream list(fmt::format("/proc/self/task/{}/children", getpid()));
  for (int child = 0; list >> child;) found.insert(child);
  return found;
}

}  // namespace

StrayCatcher::StrayCatcher() : inherited_(children()) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

StrayCatcher::~StrayCatcher() {
  for (const int child : children()) {
    if (!inherited_.contains(child)) kill(child, SIGKILL);
  }
}

}  // namespace clq
