// Ends a process that no runner supervises.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

namespace clq {

// Calls `at_end` on a thread of its own after so long, unless it is called again before that.
inline void set_deadline(std::chrono::seconds patience, void (*at_end)()) {
  static std::atomic<int> latest = 0;
  std::thread([=, own = ++latest] {
    std::this_thread::sleep_for(patience);
    if (latest == own) at_end();
  }).detach();
}

}  // namespace clq
