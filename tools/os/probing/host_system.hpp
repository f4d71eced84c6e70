// What a probe may ask of the system that it runs on.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

namespace clq {

size_t page_bytes();

// A new page with an unreadable one after it, or null. It stays mapped, as a driver may free its buffers late.
void* page_before_gap();

// In use, of the C library's heap.
std::ptrdiff_t heap_bytes();

// Tells any thread whether the one that made it is running. Empty where the system does not show that.
std::function<bool()> test_of_running();

// While this lives, a process on Linux can grow by so much and no more.
class MemoryCeiling {
 public:
  explicit MemoryCeiling(size_t headroom);
  ~MemoryCeiling();
  MemoryCeiling(const MemoryCeiling&) = delete;
  MemoryCeiling& operator=(const MemoryCeiling&) = delete;

 private:
  [[maybe_unused]] size_t earlier_limit_ = 0;
};

// What `action` and any library write to standard output, by way of this file. `action` must not throw.
std::string output_during(const std::function<void()>& action, const std::filesystem::path& file);

// Starts this program anew with a flag and a file, and gives a function that waits and says how it ended. That is
// empty if it cannot be started.
std::function<std::string()> start_own_program(const std::string& flag, const std::filesystem::path& file);

// Runs no handler of any library's.
[[noreturn]] void leave_at_once(int code);

}  // namespace clq
