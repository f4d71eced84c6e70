// The libFuzzer entry for the reader and the writer of launches. docs/developing.md says how to build it.
#include "launch_target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  try_as_launch({bytes, size}, "fuzzed.cl");
  try_as_launch({bytes, size}, "fuzzed.program_test");
  return 0;
}
