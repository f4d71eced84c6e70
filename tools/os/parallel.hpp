#pragma once

#include <cstddef>
#include <functional>

namespace clq {

size_t available_cores();

// Calls `task(0)` to `task(count - 1)` on up to `threads` threads. After an exception no further task is begun, and
// the first one is thrown again here.
void for_each_index(size_t count, size_t threads, const std::function<void(size_t)>& task);

}  // namespace clq
