// The libFuzzer entry for the dump parsers and the driver matching. docs/workarounds.md says how to build it.
#include "dump_target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  try_as_dump({bytes, size});
  return 0;
}
