// Reads the devices of a pasted dump: clinfo's plain, raw and JSON forms, AMD's clinfo, and "CL_NAME : value" lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model.hpp"

namespace clq {

inline constexpr size_t max_dump_bytes = size_t{4} << 20;
inline constexpr size_t max_dump_depth = 32;
inline constexpr size_t max_dump_records = 256;  // Of platforms, and of devices.

struct Dump {
  std::vector<Device> devices;     // At least one. Each has a name, and no id yet.
  std::vector<std::string> notes;  // What is missing from the paste, and so from the answers.
};

// `name` stands for the file in errors. Throws InputError, which says why no device could be read.
Dump parse_dump(std::string_view text, const std::string& name);

}  // namespace clq
