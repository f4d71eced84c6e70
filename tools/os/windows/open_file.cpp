#include "open_file.hpp"

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include "files.hpp"
#include "win32.hpp"

namespace clq {

static File opened(const std::filesystem::path& path, int flags, const char* mode) {
  const int descriptor = _wopen(path.c_str(), flags | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
  return File(descriptor < 0 ? nullptr : _fdopen(descriptor, mode));
}

File open_to_read(const std::filesystem::path& path) { return opened(path, _O_RDONLY, "rb"); }

File create_new_file(const std::filesystem::path& path) { return opened(path, _O_WRONLY | _O_CREAT | _O_EXCL, "wb"); }

bool flush_to_disk(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }

// Each user has a temporary folder of their own.
void make_private_folder(const std::filesystem::path& folder) { make_folder(folder); }

// A link takes a privilege.
std::string option_word_for(const std::filesystem::path& folder, const std::filesystem::path&) {
  const std::string path = folder.generic_string();
  return path.find(' ') == std::string::npos ? path : '"' + path + '"';
}

bool is_writable(const std::filesystem::path& folder) {
  HANDLE opened = CreateFileW(folder.c_str(), FILE_ADD_FILE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  return opened != INVALID_HANDLE_VALUE && CloseHandle(opened);
}

}  // namespace clq
