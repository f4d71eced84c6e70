// OpenCL's constants, as a program spells them.
#pragma once

#include <cstdint>
#include <string>

namespace clq {

// A number stands for itself where the header has no name for it.
std::string constant_name(std::uint64_t value);

enum class FlagSet { memory, map, queue, device_type, migration };

// "CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR".
std::string flag_names(FlagSet set, std::uint64_t bits);

}  // namespace clq
