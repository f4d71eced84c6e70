#include "files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <memory>

#include "errors.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

InputError failure(std::string_view verb, const fs::path& path, int code = errno) {
  return InputError(fmt::format("cannot {} {}: {}", verb, path.string(), std::strerror(code)));
}

fs::path draft_of(const fs::path& path) { return fmt::format("{}.{}.part", path.string(), getpid()); }

void write_draft(const FileContents& file) {
  if (file.path.has_parent_path()) make_folder(file.path.parent_path());
  if (fs::is_directory(file.path)) throw failure("write", file.path, EISDIR);
  const File draft(std::fopen(draft_of(file.path).c_str(), "wbxe"));
  const size_t size = file.contents.size();
  if (!draft || std::fwrite(file.contents.data(), 1, size, draft.get()) != size || std::fflush(draft.get()) != 0 ||
      fsync(fileno(draft.get())) != 0) {
    throw failure("write", file.path);
  }
}

}  // namespace

std::string read_bytes(const fs::path& path, std::uintmax_t max_bytes) {
  const auto too_large = [&] {
    return InputError(fmt::format("{} is larger than the limit of {} bytes", path.string(), max_bytes));
  };
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) throw failure("read", path);
  if (fs::is_regular_file(path) && fs::file_size(path) > max_bytes) throw too_large();

  std::string contents;
  std::array<char, 65536> block;
  while (const size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    contents.append(block.data(), size);
    if (contents.size() > max_bytes) throw too_large();
  }
  if (std::ferror(file.get())) throw failure("read", path);
  return contents;
}

std::string read_file(const fs::path& path, std::uintmax_t max_bytes) {
  std::string contents = read_bytes(path, max_bytes);
  if (contents.starts_with("\xEF\xBB\xBF")) contents.erase(0, 3);
  return contents;
}

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    std::error_code left_to_the_reader;
    if (entry.path().extension() == extension && !entry.is_directory(left_to_the_reader)) files.push_back(entry.path());
  }
  if (error) throw failure("read", folder, error.value());
  std::sort(files.begin(), files.end());
  return files;
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw failure("make the folder", folder, error.value());
}

void make_private_folder(const fs::path& folder) {
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw failure("make the folder", folder);
  struct stat found {};
  if (lstat(folder.c_str(), &found) != 0 || !S_ISDIR(found.st_mode) || found.st_uid != geteuid()) {
    throw InputError(folder.string() + " is not a folder of your own; remove it, or choose another");
  }
  fs::permissions(folder, fs::perms::owner_all);
}

void replace_files(const std::vector<FileContents>& files) {
  try {
    for (const auto& file : files) write_draft(file);
    for (const auto& file : files) {
      if (std::rename(draft_of(file.path).c_str(), file.path.c_str()) != 0) throw failure("replace", file.path);
    }
  } catch (const InputError&) {
    for (const auto& file : files) std::remove(draft_of(file.path).c_str());
    throw;
  }
}

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_writable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

}  // namespace clq
