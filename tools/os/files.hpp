#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clq {

// Reads a file or a pipe. Throws InputError if it is unreadable or too large.
std::string read_bytes(const std::filesystem::path& path, std::uintmax_t max_bytes);

// Likewise, without its UTF-8 byte-order mark.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);

// The files in `folder` with this extension, sorted.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, std::string_view extension);

// Throws InputError if the folder cannot be made.
void make_folder(const std::filesystem::path& folder);

// For a known name in a shared place: only this user may enter it. Throws InputError if somebody else was first.
void make_private_folder(const std::filesystem::path& folder);

struct FileContents {
  std::filesystem::path path;
  std::string contents;
};

// Writes every file in full beside its place, and only then renames them: a full disk leaves all the old ones intact.
// Makes missing folders. Throws InputError.
void replace_files(const std::vector<FileContents>& files);

// Unlike a pipe or a device, such a file is sure to end.
bool is_plain_file(const std::filesystem::path& path);

bool is_writable(const std::filesystem::path& path);

}  // namespace clq
