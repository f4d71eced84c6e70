// Defines the wrappers that the OpenCL functions' names stand for everywhere else in the worker.
#include "api_versions.hpp"

#include <CL/cl.h>

#include "tracing.hpp"

namespace {

template <class Call, class Function>
struct Traced;

template <class Call, class Returned, class... Arguments>
struct Traced<Call, Returned(Arguments...)> {
  static Returned invoke(Arguments... arguments) {
    const clq::CallInFlight in_flight(Call::name, Call::since, Call::pace);
    return Call::real(arguments...);
  }
};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define CALL(function, major, minor, its_pace)             \
  struct Call_##function {                                 \
    static constexpr const char* name = #function;         \
    static constexpr clq::Version since{major, minor};     \
    static constexpr clq::Pace pace = clq::Pace::its_pace; \
    static constexpr auto* real = function;                \
  };                                                       \
  decltype(function)& traced_##function = Traced<Call_##function, decltype(function)>::invoke;
// NOLINTEND(bugprone-macro-parentheses)
#include "calls.def"
