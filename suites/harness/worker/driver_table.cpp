#include "api_versions.hpp"

#include "driver_table.hpp"
#include "environment.hpp"
#include "icd_calls.hpp"
#include "layers.hpp"
#include "protocol.hpp"
#include "system.hpp"

namespace clq {
namespace {

hooks::Api own_functions;
hooks::Api with_fixes;

hooks::Api exported_functions(const Library& library) {
  hooks::Api table{};
#define ENTRY(name) table.name = reinterpret_cast<decltype(table.name)>(library.function(#name));
#include "entries.def"
#undef ENTRY
  return table;
}

}  // namespace

bool is_opened_directly() { return !variable(direct_driver_variable).empty(); }

const Library& opencl_library() {
  static const Library library(variable(direct_driver_variable, this_system.opencl_library),
                               is_opened_directly() ? Library::Scope::own : Library::Scope::as_if_linked);
  return library;
}

// Behind a loader, the fixes come from the stand-in that takes its place, as they do for a user's program.
void fill_driver_table() {
  [[maybe_unused]] static const bool is_filled = [] {
    own_functions = exported_functions(opencl_library());
    if (is_opened_directly()) own_functions = calls_through_objects(own_functions).value_or(own_functions);
    with_fixes = own_functions;
    if (is_opened_directly()) {
      stand_in::add_call_fixes();
      stand_in::add_built_in_fixes();
    }
    return true;
  }();
}

}  // namespace clq

const hooks::Api& hooks::real() { return clq::own_functions; }

hooks::Api& hooks::dispatch() { return clq::with_fixes; }
