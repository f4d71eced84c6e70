#pragma once

#include <cstdint>

namespace clq {

// A child that has just been started, and whatever it starts.
class ProcessGroup {
 public:
  explicit ProcessGroup(int leader);

  // At once, since drivers take a polite request for themselves. Only the first call does anything.
  void kill();

 private:
  std::intptr_t id_;
};

}  // namespace clq
