#include "files.hpp"

#include <fmt/format.h>
#include <uv.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "errors.hpp"
#include "open_file.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

InputError failure(std::string_view verb, const fs::path& path,
                   const std::error_code& error = {errno, std::generic_category()}) {
  return InputError(fmt::format("cannot {} {}: {}", verb, path.string(), error.message()));
}

fs::path draft_of(const fs::path& path) { return fmt::format("{}.{}.part", path.string(), uv_os_getpid()); }

void write_draft(const FileContents& file) {
  if (file.path.has_parent_path()) make_folder(file.path.parent_path());
  if (fs::is_directory(file.path)) throw failure("write", file.path, make_error_code(std::errc::is_a_directory));
  const File draft = create_new_file(draft_of(file.path));
  const size_t size = file.contents.size();
  if (!draft || std::fwrite(file.contents.data(), 1, size, draft.get()) != size || !flush_to_disk(draft.get())) {
    throw failure("write", file.path);
  }
}

InputError too_large(const fs::path& path, std::uintmax_t max_bytes) {
  return InputError(fmt::format("{} is larger than the limit of {} bytes", path.string(), max_bytes));
}

std::string read_to_end(std::FILE* file, const fs::path& path, std::uintmax_t max_bytes) {
  std::string contents;
  std::array<char, 65536> block;
  while (const size_t size = std::fread(block.data(), 1, block.size(), file)) {
    contents.append(block.data(), size);
    if (contents.size() > max_bytes) throw too_large(path, max_bytes);
  }
  if (std::ferror(file)) throw failure("read", path);
  return contents;
}

// PowerShell and Notepad write UTF-16 with a byte-order mark. A path is the standard library's converter.
std::string as_utf8(std::string bytes, const fs::path& path) {
  const bool is_little_endian = bytes.starts_with("\xFF\xFE");
  if (is_little_endian || bytes.starts_with("\xFE\xFF")) {
    std::u16string units;
    for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
      const auto first = static_cast<unsigned char>(bytes[at]), second = static_cast<unsigned char>(bytes[at + 1]);
      units += static_cast<char16_t>(is_little_endian ? second << 8 | first : first << 8 | second);
    }
    try {
      bytes = fs::path(units).string();
    } catch (const fs::filesystem_error&) {
      throw InputError(path.string() + " starts as UTF-16 does, but is not that: save it as UTF-8");
    }
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

}  // namespace

std::string read_bytes(const fs::path& path, std::uintmax_t max_bytes) {
  const File file = open_to_read(path);
  if (!file) throw failure("read", path);
  if (is_plain_file(path) && fs::file_size(path) > max_bytes) throw too_large(path, max_bytes);
  return read_to_end(file.get(), path, max_bytes);
}

std::string read_file(const fs::path& path, std::uintmax_t max_bytes) {
  return as_utf8(read_bytes(path, max_bytes), path);
}

std::string read_standard_input(std::uintmax_t max_bytes) {
  return as_utf8(read_to_end(stdin, "the input", max_bytes), "the input");
}

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    std::error_code left_to_the_reader;
    if (entry.path().extension() == extension && !entry.is_directory(left_to_the_reader)) files.push_back(entry.path());
  }
  if (error) throw failure("read", folder, error);
  std::sort(files.begin(), files.end());
  return files;
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw failure("make the folder", folder, error);
}

fs::path make_unique_folder(const fs::path& parent, std::string_view prefix) {
  uv_fs_t request;
  const std::string pattern = (parent / fmt::format("{}XXXXXX", prefix)).string();
  const int error = uv_fs_mkdtemp(nullptr, &request, pattern.c_str(), nullptr);
  fs::path folder = error == 0 ? request.path : "";
  uv_fs_req_cleanup(&request);
  if (error == 0) return folder;
  throw InputError(fmt::format("cannot make a temporary folder in {}: {}", parent.string(), uv_strerror(error)));
}

void replace_files(const std::vector<FileContents>& files) {
  try {
    for (const auto& file : files) write_draft(file);
    for (const auto& file : files) {
      std::error_code error;
      fs::rename(draft_of(file.path), file.path, error);
      if (error) throw failure("replace", file.path, error);
    }
  } catch (const InputError&) {
    std::error_code may_be_missing;
    for (const auto& file : files) fs::remove(draft_of(file.path), may_be_missing);
    throw;
  }
}

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

}  // namespace clq
