// Exports the calls of OpenCL 1.2 and no others, as Apple's framework does.
//
// Each argument of each call is a word, and no call has more than fourteen. So one signature passes them all on.
#include <cstdint>

void* planted_function(const char* name);

using W = std::uintptr_t;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define OF_VERSION_1(name)                                                                    \
  extern "C" W name(W a, W b, W c, W d, W e, W f, W g, W h, W i, W j, W k, W l, W m, W n) {   \
    static auto* const function = reinterpret_cast<decltype(name)*>(planted_function(#name)); \
    return function(a, b, c, d, e, f, g, h, i, j, k, l, m, n);                                \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define OF_VERSION_2(name)
#define OF_VERSION_3(name)
#define CALL(name, major, minor, pace) OF_VERSION_##major(name)
#include "calls.def"
