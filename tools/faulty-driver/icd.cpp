// The entry points that the loader looks for. The driver hands out PoCL's own objects, with PoCL's dispatch table
// patched, so it must not share a process with a plain PoCL.
//
// The name under which the library is opened lists the faults: a link `one+another.so` plants those two.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <map>
#include <sstream>

#include "fault.hpp"

namespace faulty {
namespace {

constexpr const char* real_library = "libpocl.so.2";

Api real_table;
Api* patched_table = nullptr;

std::map<std::string, void (*)()>& declared_faults() {
  static std::map<std::string, void (*)()> faults;
  return faults;
}

std::filesystem::path opened_as() {
  Dl_info library{};
  dladdr(&real_table, &library);
  return library.dli_fname;
}

cl_platform_id load_real_platform() {
  void* library = dlopen(real_library, RTLD_LAZY);
  if (!library) throw std::runtime_error(dlerror());
  auto* address_of = reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
  cl_platform_id platform = nullptr;
  reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(address_of("clIcdGetPlatformIDsKHR"))(1, &platform, nullptr);

  patched_table = *reinterpret_cast<Api**>(platform);
  real_table = *patched_table;
  const auto start = reinterpret_cast<std::uintptr_t>(patched_table);
  const auto page = start - start % getpagesize();
  mprotect(reinterpret_cast<void*>(page), start - page + sizeof(Api), PROT_READ | PROT_WRITE);
  return platform;
}

cl_platform_id faulty_platform() {
  static cl_platform_id platform = []() -> cl_platform_id {
    try {
      cl_platform_id loaded = load_real_platform();
      const std::string names = opened_as().stem();
      edit_text_answer<&Api::clGetDeviceInfo>(CL_DRIVER_VERSION, [=](const auto& real) { return real + " " + names; });
      std::istringstream list(names);
      for (std::string name; std::getline(list, name, '+');) plant(name);
      edit_text_answer<&Api::clGetPlatformInfo>(CL_PLATFORM_EXTENSIONS, [](const auto& extensions) {
        return extensions + " cl_clquirks_emulated_on_" + real_library;
      });
      return loaded;
    } catch (const std::exception& error) {
      std::fprintf(stderr, "faulty driver: %s\n", error.what());
      return nullptr;
    }
  }();
  return platform;
}

cl_int get_platforms(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  if (!faulty_platform()) return CL_PLATFORM_NOT_FOUND_KHR;
  if (platforms && capacity > 0) *platforms = faulty_platform();
  if (count) *count = 1;
  return CL_SUCCESS;
}

cl_int get_platform_info(cl_platform_id platform, cl_platform_info query, size_t size, void* value, size_t* size_out) {
  return dispatch().clGetPlatformInfo(platform, query, size, value, size_out);
}

}  // namespace

std::filesystem::path memory_file() { return opened_as().replace_extension(".memory"); }

bool declare_fault(const std::string& name, void (*plant)()) {
  if (!declared_faults().emplace(name, plant).second) throw std::logic_error(name + " is declared twice");
  return true;
}

void plant(const std::string& name) {
  const auto found = declared_faults().find(name);
  if (found == declared_faults().end()) throw std::runtime_error("there is no fault named " + name);
  found->second();
}

FAULT("none") {}

}  // namespace faulty

const hooks::Api& hooks::real() { return faulty::real_table; }

hooks::Api& hooks::dispatch() { return *faulty::patched_table; }

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  if (std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return reinterpret_cast<void*>(faulty::get_platforms);
  if (std::strcmp(name, "clGetPlatformInfo") == 0) return reinterpret_cast<void*>(faulty::get_platform_info);
  return nullptr;
}
