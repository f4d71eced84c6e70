// The few calls on files that neither C nor std::filesystem makes alike everywhere.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

namespace clq {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// No child inherits these. On failure they are null, and set errno.
File open_to_read(const std::filesystem::path& path);
File create_new_file(const std::filesystem::path& path);

bool flush_to_disk(std::FILE* file);

}  // namespace clq
