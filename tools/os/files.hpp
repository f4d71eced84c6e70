#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clq {

// Reads a file or a pipe. Throws InputError if it is unreadable or too large.
std::string read_bytes(const std::filesystem::path& path, std::uintmax_t max_bytes);

// Likewise, as UTF-8 without a byte-order mark. UTF-16 that has one is converted.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);
std::string read_standard_input(std::uintmax_t max_bytes);

// The files in `folder` with this extension, sorted.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, std::string_view extension);

// Throws InputError if the folder cannot be made.
void make_folder(const std::filesystem::path& folder);

// For a known name in a shared place: only this user may enter it. Throws InputError if somebody else was first.
void make_private_folder(const std::filesystem::path& folder);

// Its name starts with `prefix`, and only this user may enter it. Throws InputError.
std::filesystem::path make_unique_folder(const std::filesystem::path& parent, std::string_view prefix);

struct FileContents {
  std::filesystem::path path;
  std::string contents;
};

// Writes every file in full beside its place, and only then renames them: a full disk leaves all the old ones intact.
// Makes missing folders. Throws InputError.
void replace_files(const std::vector<FileContents>& files);

// Unlike a pipe or a device, such a file is sure to end.
bool is_plain_file(const std::filesystem::path& path);

// The word for a folder in a driver's options. Drivers disagree on how to quote a path, so where links can be had it is
// `link`, which is made if it is missing. Elsewhere it is the folder's own path, in quotes if it has a space.
std::string option_word_for(const std::filesystem::path& folder, const std::filesystem::path& link);

bool is_writable(const std::filesystem::path& folder);

}  // namespace clq
