// The words of an application's sources, for asking which findings it can meet.
#pragma once

#include <filesystem>

#include "known_findings.hpp"

namespace clq {

inline constexpr size_t max_application_file_bytes = size_t{16} << 20;

// Of kernels and host code, and of folders of them. Strings count, since they may be kernels, and so do the headers
// beside a file. Bindings may make any call that a probe is about. Throws InputError.
Vocabulary application_words(const std::vector<std::filesystem::path>& paths, const std::vector<const Probe*>& probes);

}  // namespace clq
