// GCC 12 makes a path of a string through mbrtowc, and a string of a path as UTF-8. The C library that MinGW uses has
// no locale for UTF-8, so the linker puts this in that function's place.
#include <algorithm>
#include <array>
#include <bit>
#include <cwchar>
#include <utility>

#include "win32.hpp"

// Of a pair of surrogates, the first takes three of the four bytes. The second waits in the state.
extern "C" size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, size_t size, std::mbstate_t* state) {
  constexpr wchar_t replacement = 0xFFFD;
  wchar_t& waiting = *reinterpret_cast<wchar_t*>(state);
  if (waiting != 0) {
    *unit = std::exchange(waiting, 0);
    return 1;
  }
  const size_t length = std::clamp<size_t>(std::countl_one(static_cast<unsigned char>(*bytes)), 1, size);
  std::array<wchar_t, 2> units{};
  const int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, length, units.data(), units.size());
  *unit = count > 0 ? units[0] : replacement;
  waiting = units[1];
  if (count == 0) return 1;
  return *unit == 0 ? 0 : length - (count - 1);
}
