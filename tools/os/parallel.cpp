#include "parallel.hpp"

#include <uv.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace clq {

size_t available_cores() { return uv_available_parallelism(); }

void for_each_index(size_t count, size_t threads, const std::function<void(size_t)>& task) {
  std::atomic<size_t> next = 0;
  const auto take_tasks = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) task(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> running(std::min(count, threads));
  for (auto& thread : running) thread = std::async(std::launch::async, take_tasks);
  for (auto& thread : running) thread.get();
}

}  // namespace clq
