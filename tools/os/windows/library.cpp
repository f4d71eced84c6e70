#include "library.hpp"

#include <filesystem>
#include <set>

#include "system.hpp"
#include "text.hpp"
#include "win32.hpp"

namespace clq {

// Wine exports these, but only returns an error, which the driver underneath must not be blamed for.
static bool is_stub_of_wine(HMODULE library, std::string_view function) {
  static const std::set<std::string_view> stubs{"clCompileProgram", "clLinkProgram", "clSetEventCallback",
                                                "clSetMemObjectDestructorCallback"};
  return stubs.contains(function) && !system_emulator().empty() &&
         library == GetModuleHandleA(this_system.opencl_library);
}

// As Khronos' loader does, a driver that is named by its path finds its own libraries beside it.
Library::Library(const std::string& name, Scope scope) : scope_(scope) {
  const auto path = std::filesystem::path(name).make_preferred();
  handle_ = LoadLibraryExW(path.c_str(), nullptr, path.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
  if (handle_) return;
  const std::string cause = std::system_category().message(static_cast<int>(GetLastError()));
  throw LibraryError(name + ": " + std::string(trim(cause)));
}

void* Library::function(const char* name) const {
  const auto library = static_cast<HMODULE>(handle_);
  return is_stub_of_wine(library, name) ? nullptr : reinterpret_cast<void*>(GetProcAddress(library, name));
}

std::string Library::file() const {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetModuleFileNameW(static_cast<HMODULE>(handle_), path.data(), path.size()));
  return std::filesystem::path(path).string();
}

}  // namespace clq
