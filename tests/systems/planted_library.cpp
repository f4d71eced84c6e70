// A library that is no installable driver, for any system. It says that it has OpenCL 1.2, passes its calls to the
// library that PLANTED_ON names, and has the fault that PLANTED_FAULT names.
#include "api_versions.hpp"

#include <uv.h>

#include <map>
#include <thread>

#include "environment.hpp"
#include "host_system.hpp"
#include "icd_calls.hpp"
#include "library.hpp"

namespace {

using namespace hooks;

Api real_table;
Api planted_table;

void on_empty_read(void (*action)()) {
  before<&Api::clEnqueueReadBuffer>([=](auto, auto, auto, auto, size_t size, auto...) {
    if (size == 0) action();
  });
}

// The child is a worker, which opens this library too.
void crash_leaving_a_child() {
  uv_os_setenv("PLANTED_FAULT", "hangs-at-once");
  clq::start_own_program("--errands", clq::variable("PLANTED_FOLDER"));
  std::this_thread::sleep_for(std::chrono::seconds(2));
  crash();
}

void plant(const std::string& fault) {
  if (fault == "hangs-at-once") hang();
  if (fault == "empty-read-crashes") on_empty_read(crash);
  if (fault == "empty-read-hangs") on_empty_read(hang);
  if (fault == "empty-read-leaves-a-child") on_empty_read(crash_leaving_a_child);
  if (fault == "lists-doubles") {
    edit_text_answer<&Api::clGetDeviceInfo>(CL_DEVICE_EXTENSIONS,
                                            [](const std::string& listed) { return listed + " cl_khr_fp64"; });
  }
  if (fault == "buffers-leak") {
    before<&Api::clCreateBuffer>([](auto...) {
      [[maybe_unused]] static char* volatile kept = nullptr;
      kept = new char[64 << 10];
    });
  }
}

std::map<std::string, void*> planted_functions() {
  const std::string name = clq::variable("PLANTED_ON");
  const clq::Library library(name, clq::Library::Scope::own);
#define ENTRY(call) real_table.call = reinterpret_cast<decltype(real_table.call)>(library.function(#call));
#include "entries.def"
#undef ENTRY
  planted_table = real_table = clq::calls_through_objects(real_table).value_or(real_table);

  const auto as_of_1_2 = [](const std::string& version) {
    return "OpenCL 1.2" + version.substr(version.find('.') + 2);
  };
  edit_text_answer<&Api::clGetPlatformInfo>(CL_PLATFORM_VERSION, as_of_1_2);
  edit_text_answer<&Api::clGetDeviceInfo>(CL_DEVICE_VERSION, as_of_1_2);
  edit_text_answer<&Api::clGetPlatformInfo>(CL_PLATFORM_EXTENSIONS,
                                            [=](const std::string&) { return "cl_clquirks_emulated_on_" + name; });
  planted_table.clGetExtensionFunctionAddress = [](const char*) -> void* { return nullptr; };
  plant(clq::variable("PLANTED_FAULT"));

  std::map<std::string, void*> functions;
#define ENTRY(call) functions[#call] = reinterpret_cast<void*>(planted_table.call);
#include "entries.def"
#undef ENTRY
  return functions;
}

}  // namespace

void* planted_function(const char* name) {
  static const auto functions = planted_functions();
  return functions.at(name);
}

const hooks::Api& hooks::real() { return real_table; }

hooks::Api& hooks::dispatch() { return planted_table; }
