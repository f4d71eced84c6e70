#include "calls.hpp"

#include <chrono>
#include <cstdlib>
#include <thread>

namespace hooks {

void crash() {
  static int* volatile nowhere = nullptr;
  *nowhere = 1;
  std::abort();
}

void hang() {
  for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}

cl_int reply(const Bytes& answer, size_t size, void* value, size_t* size_out) {
  if (value && size < answer.size()) return CL_INVALID_VALUE;
  if (value) answer.copy(static_cast<char*>(value), answer.size());
  if (size_out) *size_out = answer.size();
  return CL_SUCCESS;
}

}  // namespace hooks
