// Defines the wrappers that the OpenCL functions' names stand for everywhere else in the worker.
#include "api_versions.hpp"

#include "call_recording.hpp"
#include "driver_table.hpp"
#include "recorder.hpp"
#include "tracing.hpp"
#include "wrap.hpp"

namespace {

template <class T>
std::uint64_t word_of(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<std::uintptr_t>(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

template <class Call, class Function>
struct Traced;

template <class Call, class Returned, class... Arguments>
struct Traced<Call, Returned(Arguments...)> {
  static Returned invoke(Arguments... arguments) {
    const clq::CallInFlight in_flight(Call::name, Call::since, Call::pace);
    clq::fill_driver_table();
    if (!(hooks::real().*Call::entry)) clq::skip_for_lack_of(Call::name);
    const auto function = hooks::dispatch().*Call::entry;
    const bool is_recorded = clq::recorder && clq::record_call(Call::name, Call::since, {word_of(arguments)...});
    if constexpr (!std::is_void_v<Returned>) {
      if (is_recorded) {
        const Returned result = function(arguments...);
        clq::record_return(word_of(result));
        return result;
      }
    }
    return function(arguments...);
  }
};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define CALL(function, major, minor, its_pace)             \
  struct Call_##function {                                 \
    static constexpr const char* name = #function;         \
    static constexpr clq::Version since{major, minor};     \
    static constexpr clq::Pace pace = clq::Pace::its_pace; \
    static constexpr auto entry = &hooks::Api::function;   \
  };                                                       \
  decltype(function)& traced_##function = Traced<Call_##function, decltype(function)>::invoke;
// NOLINTEND(bugprone-macro-parentheses)
#include "calls.def"
