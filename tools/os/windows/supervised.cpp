#include "supervised.hpp"

#include <io.h>

#include <system_error>

#include "protocol.hpp"
#include "win32.hpp"

namespace clq {

// The parent's job ends this process.
void submit_to_parent() {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  _set_error_mode(_OUT_TO_STDERR);
  SetHandleInformation(reinterpret_cast<HANDLE>(_get_osfhandle(channel_descriptor)), HANDLE_FLAG_INHERIT, 0);
}

void* map_new_file(const std::filesystem::path& file, std::string_view contents) {
  HANDLE opened = CreateFileW(file.c_str(), GENERIC_READ | GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS, 0, nullptr);
  DWORD written = 0;
  HANDLE mapping = WriteFile(opened, contents.data(), contents.size(), &written, nullptr)
                       ? CreateFileMappingW(opened, nullptr, PAGE_READWRITE, 0, 0, nullptr)
                       : nullptr;
  void* mapped = mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, contents.size()) : nullptr;
  if (!mapped) throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), file.string());
  CloseHandle(mapping);
  CloseHandle(opened);
  return mapped;
}

std::function<void()> saved_handlers() {
  const auto filter = SetUnhandledExceptionFilter(nullptr);
  SetUnhandledExceptionFilter(filter);
  return [=] { SetUnhandledExceptionFilter(filter); };
}

}  // namespace clq
