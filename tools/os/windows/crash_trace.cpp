#include "crash_trace.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstring>

#include "win32.hpp"

namespace clq {
namespace {

// Never freed, since a crash may come from an exit handler.
const wchar_t* trace_file = nullptr;
std::atomic<bool> has_crashed = false;

HMODULE module_at(const void* address) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     static_cast<const wchar_t*>(address), &module);
  return module;
}

void write_frame(HANDLE file, const void* address) {
  std::array<char, 512> line{"generated-code\t\n"};
  std::array<char, MAX_PATH> path{};
  if (HMODULE module = module_at(address); module && GetModuleFileNameA(module, path.data(), path.size() - 1) > 0) {
    const char* slash = std::strrchr(path.data(), '\\');
    std::snprintf(line.data(), line.size(), "%s+%#tx\t\n", slash ? slash + 1 : path.data(),
                  static_cast<const char*>(address) - reinterpret_cast<const char*>(module));
  }
  DWORD written = 0;
  WriteFile(file, line.data(), std::strlen(line.data()), &written, nullptr);
}

// The filter runs on the stack that crashed, so the driver's frames lie beyond the system's own.
LONG WINAPI on_unhandled_exception(EXCEPTION_POINTERS* crash) {
  if (has_crashed.exchange(true)) Sleep(INFINITE);
  const void* place = crash->ExceptionRecord->ExceptionAddress;
  std::array<void*, 2 * most_traced_frames> frames{};
  const auto end = frames.begin() + CaptureStackBackTrace(0, frames.size(), frames.data(), nullptr);
  HANDLE file = CreateFileW(trace_file, GENERIC_WRITE, FILE_SHARE_READ, nullptr, CREATE_ALWAYS, 0, nullptr);
  write_frame(file, place);
  auto frame = std::find(frames.begin(), end, place);
  for (int count = 1; count < most_traced_frames && frame != end && ++frame != end; ++count) {
    if (module_at(*frame) == GetModuleHandleW(nullptr)) break;
    write_frame(file, *frame);
  }
  TerminateProcess(GetCurrentProcess(), crash->ExceptionRecord->ExceptionCode);
  return EXCEPTION_EXECUTE_HANDLER;
}

}  // namespace

void trace_crashes_to(const std::filesystem::path& file) {
  trace_file = _wcsdup(file.c_str());
  // A stack that has overflowed has no room for a filter.
  ULONG spare_stack = 64 << 10;
  SetThreadStackGuarantee(&spare_stack);
  renew_crash_trace();
}

// LLVM puts a filter of its own in the place of ours.
void renew_crash_trace() {
  if (trace_file) SetUnhandledExceptionFilter(on_unhandled_exception);
}

void wait_out_crash() {
  if (has_crashed) Sleep(INFINITE);
}

}  // namespace clq
