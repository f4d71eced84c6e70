#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <sys/stat.h>
#include <windows.h>

#include <cstdio>
#include <fstream>
#include <set>

namespace clq {

size_t page_bytes() {
  SYSTEM_INFO system{};
  GetSystemInfo(&system);
  return system.dwPageSize;
}

void* page_before_gap() {
  void* pages = VirtualAlloc(nullptr, 2 * page_bytes(), MEM_RESERVE, PAGE_NOACCESS);
  return pages ? VirtualAlloc(pages, page_bytes(), MEM_COMMIT, PAGE_READWRITE) : nullptr;
}

// Microsoft's present C library allocates from the process's heap, and its older one from a heap of its own.
std::ptrdiff_t heap_bytes() {
  std::ptrdiff_t bytes = 0;
  for (HANDLE heap : std::set{GetProcessHeap(), reinterpret_cast<HANDLE>(_get_heap_handle())}) {
    HeapLock(heap);
    for (PROCESS_HEAP_ENTRY block{}; HeapWalk(heap, &block);) {
      if (block.wFlags & PROCESS_HEAP_ENTRY_BUSY) bytes += block.cbData;
    }
    HeapUnlock(heap);
  }
  return bytes;
}

std::function<bool()> test_of_running() { return nullptr; }

MemoryCeiling::MemoryCeiling(size_t) {}
MemoryCeiling::~MemoryCeiling() = default;

// A driver writes to the process's handle, or through a C library that may add carriage returns.
std::string output_during(const std::function<void()>& action, const std::filesystem::path& file) {
  const int output = _fileno(stdout);
  const auto direct_to = [&](int descriptor) {
    std::fflush(stdout);
    _dup2(descriptor, output);
    _close(descriptor);
    SetStdHandle(STD_OUTPUT_HANDLE, reinterpret_cast<HANDLE>(_get_osfhandle(output)));
  };
  const int saved = _dup(output);
  direct_to(_wopen(file.c_str(), _O_WRONLY | _O_CREAT | _O_BINARY, _S_IREAD | _S_IWRITE));
  action();
  direct_to(saved);
  std::ifstream stream(file, std::ios::binary);
  std::string printed(std::istreambuf_iterator<char>(stream), {});
  for (size_t at = 0; (at = printed.find("\r\n", at)) != std::string::npos; ++at) printed.erase(at, 1);
  return printed;
}

std::function<std::string()> start_own_program(const std::string& flag, const std::filesystem::path& file) {
  std::wstring program(UNICODE_STRING_MAX_CHARS, L'\0');
  program.resize(GetModuleFileNameW(nullptr, program.data(), program.size()));
  std::wstring line = L'"' + program + L"\" " + std::filesystem::path(flag).native() + L" \"" + file.native() + L'"';
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  PROCESS_INFORMATION child{};
  if (!CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS, nullptr, nullptr,
                      &startup, &child)) {
    return nullptr;
  }
  CloseHandle(child.hThread);
  return [process = child.hProcess] {
    DWORD code = 0;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &code);
    CloseHandle(process);
    return "its exit with " + std::to_string(code);
  };
}

// _exit would still call each library's entry point, in which a driver may crash or hang.
void leave_at_once(int code) {
  TerminateProcess(GetCurrentProcess(), code);
  std::abort();
}

}  // namespace clq
