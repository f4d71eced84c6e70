// Writes a case's OpenCL calls and checks into a trace.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "version.hpp"

namespace clq {

// The objects that a recorded program gets from its frame.
struct GivenObjects {
  const void* platform = nullptr;
  const void* device = nullptr;
  const void* context = nullptr;
};

// Sets `recorder` for the rest of the process.
void start_recording(const std::string& file, const std::string& sought, const GivenObjects& given);

// Around each OpenCL call while `recorder` is set. `words` are the bits of its arguments, and `result` those of what it
// returned. The second is called only if the first gave true.
bool record_call(const char* name, Version since, std::vector<std::uint64_t> words);
void record_return(std::uint64_t result);

}  // namespace clq
