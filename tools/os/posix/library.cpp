#include "library.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace clq {

Library::Library(const std::string& name, Scope scope)
    : handle_(dlopen(name.c_str(), RTLD_LAZY | (scope == Scope::own ? RTLD_LOCAL : RTLD_GLOBAL))), scope_(scope) {
  if (!handle_) throw LibraryError(dlerror());
}

void* Library::function(const char* name) const { return dlsym(scope_ == Scope::own ? handle_ : RTLD_DEFAULT, name); }

// Every library of OpenCL's exports this function.
std::string Library::file() const {
  Dl_info place{};
  if (dladdr(dlsym(handle_, "clGetExtensionFunctionAddress"), &place) == 0) return "";
  return std::filesystem::weakly_canonical(place.dli_fname);
}

}  // namespace clq
