// A library with the name and the functions of the OpenCL loader. It passes each call through the hooks to the real
// one.
#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "layers.hpp"
#include "session.hpp"

namespace stand_in {
namespace {

Api loader_table;
Api hooked_table;

template <class Returned, class... Arguments>
Returned lacking(Arguments... arguments) {
  return ending_with<Returned>(CL_INVALID_OPERATION, arguments...);
}

// An old loader lacks the later functions.
template <class Returned, class... Arguments>
void look_up(void* loader, const char* name, Returned (*&function)(Arguments...)) {
  void* found = loader ? dlsym(loader, name) : nullptr;
  function = found ? reinterpret_cast<Returned (*)(Arguments...)>(found) : lacking<Returned, Arguments...>;
}

bool start() {
  const char* file = std::getenv(clq::loader_variable);
  void* loader = file ? dlopen(file, RTLD_LAZY) : nullptr;
  if (!loader) std::fprintf(stderr, "clquirks: no OpenCL loader: %s\n", file ? dlerror() : "CLQUIRKS_LOADER was unset");
#define ENTRY(name) look_up(loader, #name, loader_table.name);
#include "entries.def"
#undef ENTRY
  hooked_table = loader_table;
  // From the driver outwards, so that the last see what the program itself passed.
  add_call_fixes();
  add_built_in_fixes();
  add_argument_names();
  add_watching();
  add_capture();
  return true;
}

void note_first_call(const char* name) {
  [[maybe_unused]] static const bool started = start();
  note({.what = Happening::words, .text = name + std::string("(")});
}

template <auto Call, class Name, class Function>
struct Entry;

template <auto Call, class Name, class Returned, class... Arguments>
struct Entry<Call, Name, Returned(Arguments...)> {
  static inline std::atomic<bool> was_called;

  static Returned enter(Arguments... arguments) {
    if (!was_called) {
      note_first_call(Name::text());
      was_called = true;
    }
    return (hooked_table.*Call)(arguments...);
  }
};

[[gnu::constructor]] void note_loading() { note({.what = Happening::loaded}); }

}  // namespace
}  // namespace stand_in

const hooks::Api& hooks::real() { return stand_in::loader_table; }

hooks::Api& hooks::dispatch() { return stand_in::hooked_table; }

// An indirect function gives a template's instance a name in C, without spelling out its parameters.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define ENTRY(function)                                                             \
  extern "C" decltype(function)* resolve_##function() {                             \
    struct Name {                                                                   \
      static const char* text() { return #function; }                               \
    };                                                                              \
    return stand_in::Entry<&hooks::Api::function, Name, decltype(function)>::enter; \
  }                                                                                 \
  extern "C" decltype(function) function __attribute__((ifunc("resolve_" #function)));
// NOLINTEND(bugprone-macro-parentheses)
#include "entries.def"
#undef ENTRY
